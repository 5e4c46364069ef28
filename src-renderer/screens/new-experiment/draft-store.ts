import { sharedState } from '../../shared-state.ts'
import type { Draft } from './draft.ts'

export type Kind = 'duels' | 'likebench'

export const blankDrafts: Record<Kind, Draft> = {
  duels: { kind: 'duels', methods: ['naive', 'id-tap', 'scout'] },
  likebench: { kind: 'likebench', assistants: [{}] },
}

// One draft of each kind, so that neither a look at the other kind nor a visit to Models loses any.
const state = sharedState({ kind: 'duels' as Kind, drafts: blankDrafts })

export function useDraft(): { kind: Kind; draft: Draft } {
  const { kind, drafts } = state.use()
  return { kind, draft: drafts[kind] }
}

export function editDraft(draft: Draft): void {
  const kind = draft.kind as Kind
  state.set({ kind, drafts: { ...state.get().drafts, [kind]: draft } })
}

export function chooseKind(kind: Kind): void {
  state.set({ ...state.get(), kind })
}
