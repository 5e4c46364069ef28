import type { OutputOf } from '../../api.ts'

export type Study = OutputOf<'studies.get'>

/** Clears from the address what a row of the results put there. */
export const noSelection = { codes: '', condition: '', phase: '', round: '' }
