const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{Diacritic}/gu, '')
    .toLowerCase()

/** These scripts put no space between words. */
const unspaced = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u

/**
 * The rule of every search box. Each typed word must begin a word of the text, whatever its case and accents: "art" finds
 * "artist", and not "party".
 */
export function matcher(typed: string): (text: string) => boolean {
  const patterns = (fold(typed).match(/\S+/g) ?? []).map((word) => {
    const start = /^[\p{L}\p{N}]/u.test(word) && !unspaced.test(word) ? '(?<![\\p{L}\\p{N}])' : ''
    return new RegExp(start + word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'u')
  })
  return (text) => {
    const folded = patterns.length > 0 ? fold(text) : ''
    return patterns.every((pattern) => pattern.test(folded))
  }
}
