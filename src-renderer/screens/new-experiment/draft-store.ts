import { tabState } from '../../shared-state.ts'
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

const initial: Drafts = { kind: 'duels', drafts: blankDrafts, replaced: {} }
const state = tabState<Drafts>('draft new experiment')
const current = (): Drafts => state.get() ?? initial

export function useSpecDraft(): { kind: Kind; draft: Draft; previous?: Draft } {
  const { kind, drafts, replaced } = state.use() ?? initial
  return { kind, draft: drafts[kind], previous: replaced[kind] }
}

export function editDraft(draft: Draft): void {
  state.set({ ...current(), drafts: { ...current().drafts, [draft.kind as Kind]: draft } })
}

/** Shows `draft`, and keeps the one that it replaces, to be restored. */
export function replaceDraft(draft: Draft): void {
  const kind = draft.kind as Kind
  const { drafts, replaced } = current()
  const losesNothing = [draft, blankDrafts[kind]].some(
    (other) => JSON.stringify(other) === JSON.stringify(drafts[kind]),
  )
  state.set({
    kind,
    drafts: { ...drafts, [kind]: draft },
    replaced: losesNothing ? replaced : { ...replaced, [kind]: drafts[kind] },
  })
}

export function chooseKind(kind: Kind): void {
  state.set({ ...current(), kind })
}
