import { range, sum } from 'd3'
import type { HistoryEntry } from '../../datasets/types.ts'

/** Whole words, up to 800 characters; a text with no spaces is cut where it must be. */
const passage = /\S.{0,799}(?=\s|$)|\S.{0,799}/gsu
const sampleCharacters = 3200

/** A person's own writing as a history: one entry per paragraph, with long ones divided. */
export function historyOf(writing: string): HistoryEntry[] {
  return writing
    .split(/\r?\n\s*\n/)
    .flatMap((paragraph) => paragraph.match(passage) ?? [])
    .map((output) => ({ input: '', output: output.trim() }))
}

/** The start of each side of an exchange, so that several fit in a prompt. */
export function openingOf({ input, output }: HistoryEntry): HistoryEntry {
  const start = (text: string): string => text.match(passage)?.[0] ?? ''
  return { input: start(input), output: start(output) }
}

/** As many evenly spaced entries as fit in a prompt. */
export function sampleOf(history: HistoryEntry[]): HistoryEntry[] {
  for (let step = 1; ; step++) {
    const sample = range(0, history.length, step).map((index) => history[index])
    if (sum(sample, ({ input, output }) => input.length + output.length + 12) <= sampleCharacters) return sample
  }
}
