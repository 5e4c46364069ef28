import { asJsonLines, checkNesting, limits, rowTooLong } from '../../foundation/limits.ts'
import { textChunks, type TextFile } from '../text.ts'
import { longInteger } from './json.ts'
import { withNulls } from './non-finite.ts'
import { isRemark, type Entry } from './types.ts'

export async function* jsonLinesEntries(file: TextFile): AsyncGenerator<Entry> {
  const { path } = file
  let number = 0
  for await (const line of linesOf(file)) {
    const at = `line ${++number}`
    if (line.length > limits.rowCharacters) throw rowTooLong(`${path}, ${at},`, asJsonLines)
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
  const json = withNulls(text)
  try {
    const value: unknown = /[:,[]\s*-?\d{16}/.test(json) ? JSON.parse(json, keepDigits) : JSON.parse(json)
    return { at, value, revised: json !== text }
  } catch {
    return { at, damage: 'the line is not valid JSON' }
  }
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === 'number' && longInteger.test(context?.source ?? '') ? context?.source : value
}

/** Unlike readline, this stops at the limit of a row, and does not break lines at U+2028, which JSON text may hold. */
async function* linesOf(file: TextFile): AsyncGenerator<string> {
  let open = ''
  let afterReturn = false
  for await (const chunk of textChunks(file)) {
    const lines = (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).split(/\r\n?|\n/)
    afterReturn = chunk.endsWith('\r')
    lines[0] = open + lines[0]
    open = lines.pop()!
    yield* lines
    if (open.length > limits.rowCharacters) break
  }
  yield open
}
