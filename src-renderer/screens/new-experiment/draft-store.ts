import { tabStore } from '../../tab-store.ts'
import type { Draft } from './draft.ts'

export type Kind = 'duels' | 'likebench'

/** These write out the better choices. A spec without those keys keeps the behaviour of the first release. */
export const blankDrafts: Record<Kind, Draft> = {
  duels: { kind: 'duels', methods: ['naive', 'id-tap', 'scout'], judging: 'probabilities' },
  likebench: { kind: 'likebench', assistants: [{}], judging: 'probabilities', outOfRole: 'redraw' },
}

interface Drafts {
  kind: Kind
  /** One of each kind, so that a look at the other kind loses nothing. */
  drafts: Record<Kind, Draft>
  /** What each draft was before another spec, or a blank one, took its place. */
  replaced: Partial<Record<Kind, Draft>>
}

const useDrafts = tabStore<Drafts>('new experiment', { kind: 'duels', drafts: blankDrafts, replaced: {} })

export function useSpecDraft(): { kind: Kind; draft: Draft; previous?: Draft } {
  const { kind, drafts, replaced } = useDrafts()
  return { kind, draft: drafts[kind], previous: replaced[kind] }
}

export function editDraft(draft: Draft): void {
  useDrafts.setState(({ drafts }) => ({ drafts: { ...drafts, [draft.kind as Kind]: draft } }))
}

/** Shows `draft`, and keeps the one that it replaces, to be restored. */
export function replaceDraft(draft: Draft): void {
  const kind = draft.kind as Kind
  const { drafts, replaced } = useDrafts.getState()
  const losesNothing = [draft, blankDrafts[kind]].some(
    (other) => JSON.stringify(other) === JSON.stringify(drafts[kind]),
  )
  useDrafts.setState({
    kind,
    drafts: { ...drafts, [kind]: draft },
    replaced: losesNothing ? replaced : { ...replaced, [kind]: drafts[kind] },
  })
}

export function chooseKind(kind: Kind): void {
  useDrafts.setState({ kind })
}
