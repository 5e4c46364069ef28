import { checkNesting, limits, rowTooLong } from '../limits.ts'
import { textChunks } from '../text.ts'
import { longInteger } from './json.ts'
import { isRemark, type Entry } from './types.ts'

export async function* jsonLinesEntries(path: string): AsyncGenerator<Entry> {
  let number = 0
  for await (const line of linesOf(path)) {
    const at = `line ${++number}`
    if (line.length > limits.rowCharacters) throw rowTooLong(`${path}, ${at},`)
    const text = line
      .trim()
      .replace(/,$/, '')
      .replace(/,\s*\}$/, '}')
    if (text === '' || isRemark(text)) continue
    const entry = parseLine(text, at)
    if ('value' in entry) checkNesting(entry.value, `${path}, ${at},`)
    yield entry
  }
}

function parseLine(text: string, at: string): Entry {
  try {
    return { at, value: /:\s*-?\d{16}/.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text) }
  } catch {
    return { at, damage: 'the line is not valid JSON' }
  }
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === 'number' && longInteger.test(context?.source ?? '') ? context?.source : value
}

/** Unlike readline, this stops at the limit of a row, and does not break lines at U+2028, which JSON text may hold. */
async function* linesOf(path: string): AsyncGenerator<string> {
  let open = ''
  let afterReturn = false
  for await (const chunk of textChunks(path)) {
    const lines = (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).split(/\r\n?|\n/)
    afterReturn = chunk.endsWith('\r')
    lines[0] = open + lines[0]
    open = lines.pop()!
    yield* lines
    if (open.length > limits.rowCharacters) break
  }
  yield open
}
