import { estimateTokens } from './tokens.ts'

/** Pieces of about equal length and at most about `tokens` each, cut between words where there are any. */
export function chunksOf(text: string, tokens: number): string[] {
  return split(text.trim(), Math.ceil(estimateTokens(text) / tokens))
}

export function split(text: string, parts: number): string[] {
  if (parts <= 1) return [text]
  const characters = [...text]
  const pieces: string[] = []
  for (let start = 0, left = parts; start < characters.length; left--) {
    const even = start + Math.ceil((characters.length - start) / left)
    const earliest = even - Math.floor((even - start) / 4)
    const space = characters.slice(earliest, even + 1).findLastIndex((character) => /\s/.test(character))
    const end = left > 1 && space >= 0 ? earliest + space : even
    pieces.push(characters.slice(start, end).join('').trim())
    start = end
  }
  return pieces.filter(Boolean)
}
