export interface Passage {
  text: string
  quoted: boolean
}

/** Few, because a common phrase that is marked costs less than a private one that is missed. */
const shortestQuotation = 4

const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

/** The whole text in order, divided where it starts or stops repeating the source, whatever the case and punctuation. */
export function quotedPassages(text: string, source: string): Passage[] {
  const [words, known] = [placedWords(text), placedWords(source)]
  const length = Math.min(shortestQuotation, known.length)
  const runAt = (list: typeof words, first: number): string =>
    list
      .slice(first, first + length)
      .map(({ word }) => word)
      .join(' ')
  const runs = new Set(known.slice(length - 1).map((_, first) => runAt(known, first)))

  const spans: { start: number; end: number }[] = []
  for (const [first, { start }] of words.entries()) {
    if (!runs.has(runAt(words, first))) continue
    const { end } = words[first + length - 1]
    const last = spans.at(-1)
    if (last && start < last.end) last.end = end
    else spans.push({ start, end })
  }
  const cuts = [0, ...spans.flatMap(({ start, end }) => [start, end])]
  return cuts
    .map((cut, index) => ({ text: text.slice(cut, cuts[index + 1]), quoted: index % 2 === 1 }))
    .filter((passage) => passage.text !== '')
}

function placedWords(text: string): { word: string; start: number; end: number }[] {
  // Run by run, so that either kind of apostrophe divides a word, and only unspaced scripts need the segmenter's guess.
  return [...text.matchAll(/[\p{L}\p{N}\p{M}]+/gu)].flatMap((run) =>
    Array.from(segmenter.segment(run[0]), ({ segment, index }) => ({
      word: segment.toLowerCase().normalize('NFC'),
      start: run.index + index,
      end: run.index + index + segment.length,
    })),
  )
}
