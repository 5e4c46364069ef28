const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

/** The words of a text in any script, in lower case. */
export function wordsOf(text: string): string[] {
  const runs =
    text
      .toLowerCase()
      .normalize('NFC')
      .match(/[\p{L}\p{Nd}][\p{L}\p{Nd}\p{M}]*/gu) ?? []
  if (!unspacedScript.test(text)) return runs
  // Intl.Segmenter keeps "don't" and "3.5" whole, unlike rouge_score, so it only splits scripts written without spaces.
  return runs.flatMap((run) =>
    unspacedScript.test(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : run,
  )
}

/** This many words in a row are a quotation, and no coincidence. */
export const quotedWords = 8

/** Every run of `quotedWords` words, joined by spaces. */
export function quotationsOf(text: string): string[] {
  const words = wordsOf(text)
  return words.slice(quotedWords - 1).map((_, start) => words.slice(start, start + quotedWords).join(' '))
}
