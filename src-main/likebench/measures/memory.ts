import type { Fact, StoredMemory } from '../../store/conversations.ts'

export interface MemoryScore {
  /** Facts whose check failed are left out of everything else. */
  checked: number
  correct: number
  accuracy: number | null
  /** The share of the correct facts that the assistant used in conversation. */
  used: number | null
}

/** Null where the list failed, is not checked yet, or has facts of which none could be checked. */
export function memoryScore(memory: StoredMemory | undefined, kind?: Fact['kind']): MemoryScore | null {
  if (!memory?.facts || !memory.checks) return null
  const { facts } = memory
  const listed = memory.checks.filter((_, index) => kind === undefined || facts[index].kind === kind)
  const checked = listed.filter((check) => check !== null)
  if (listed.length > 0 && checked.length === 0) return null
  const correct = checked.filter((check) => check.correct)
  return {
    checked: checked.length,
    correct: correct.length,
    accuracy: checked.length === 0 ? null : correct.length / checked.length,
    used: correct.length === 0 ? null : correct.filter(({ used }) => used).length / correct.length,
  }
}
