import { hashOf } from '../../foundation/hash.ts'
import type { HistoryEntry } from '../types.ts'

/** Shorter text, such as "Thanks!", recurs by chance. */
export const distinctiveLength = 30

/** Without letter case, spacing, or the marks that mail puts before quoted lines. */
export function folded(text: string): string {
  return text
    .toLowerCase()
    .replace(/^[> \t]+/gm, '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
}

export function foldedEntry({ input, output }: HistoryEntry): HistoryEntry {
  return { input: folded(input), output: folded(output) }
}

/** The same for two entries where one repeats the other. A short output is a repeat only together with its input. */
export function digestOf({ input, output }: HistoryEntry): string {
  const text = folded(output)
  return hashOf(text, text.length < distinctiveLength ? folded(input) : '')
}

/** Whether an entry that methods see gives a reference away. Both are folded. */
export function reveals(entry: HistoryEntry, reference: string): boolean {
  if (reference.length < distinctiveLength) return entry.output === reference
  return entry.output.includes(reference) || entry.input.includes(reference)
}
