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

/** Whether an entry that methods see gives a reference away. Both are folded. */
export function reveals(entry: HistoryEntry, reference: string): boolean {
  if (reference.length < distinctiveLength) return entry.output === reference
  return entry.output.includes(reference) || entry.input.includes(reference)
}
