import type { Fact, StoredMemory } from '../../../store/conversations.ts'

export interface MemoryScore {
  listed: number
  /** Facts whose check failed are left out of the shares. */
  checked: number
  /** Null if a check failed, because the count is then unknown. */
  correct: number | null
  accuracy: number | null
  /** The share of the correct facts that the assistant used in conversation. */
  used: number | null
}

/** Null where the list failed or is not checked yet. */
export function memoryScore(memory: StoredMemory | undefined, kind?: Fact['kind']): MemoryScore | null {
  if (!memory?.facts || !memory.checks) return null
  const { facts } = memory
  const listed = memory.checks.filter((_, index) => kind === undefined || facts[index].kind === kind)
  const checked = listed.filter((check) => check !== null)
  const correct = checked.filter((check) => check.correct)
  return {
    listed: listed.length,
    checked: checked.length,
    correct: checked.length < listed.length ? null : correct.length,
    accuracy: checked.length === 0 ? null : correct.length / checked.length,
    used: correct.length === 0 ? null : correct.filter(({ used }) => used).length / correct.length,
  }
}
