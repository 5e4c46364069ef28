/** A string, as far as it goes on its line, or a word that Python writes for a number that JSON lacks. */
const stringOrWord = /"[^"\\\n]*(?:\\.[^"\\\n]*)*("?)|NaN|-?Infinity/g

/** JSON with null for each NaN and Infinity. */
export function withNulls(json: string): string {
  return /NaN|Infinity/.test(json) ? replaced(json).json : json
}

/** The same for JSON that comes in chunks. `next` holds back what follows the last comma, which no word or escape spans. */
export function nullsInChunks(): { next(chunk: string): string; rest(): string } {
  let held = ''
  let inString = false
  function release(text: string): string {
    const quote = inString ? '"' : ''
    const result = replaced(quote + text)
    inString = result.inString
    return result.json.slice(quote.length)
  }
  return {
    next(chunk) {
      const end = chunk.lastIndexOf(',') + 1
      const ready = end > 0 ? held + chunk.slice(0, end) : ''
      held = end > 0 ? chunk.slice(end) : held + chunk
      return release(ready)
    },
    rest: () => release(held),
  }
}

function replaced(text: string): { json: string; inString: boolean } {
  let inString = false
  const json = text.replace(stringOrWord, (match, closing: string | undefined, start: number) => {
    inString = closing === '' && start + match.length === text.length
    return closing === undefined ? 'null' : match
  })
  return { json, inString }
}
