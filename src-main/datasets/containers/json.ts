import { getManyValues, isMany, none } from 'stream-chain/defs.js'
import { Assembler } from 'stream-json/core/assembler.js'
import { jsoncParser } from 'stream-json/core/jsonc/parser.js'
import type { Token } from 'stream-json/core/parser.js'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { asJsonLines, limits, rowTooLong, tooDeep } from '../../foundation/limits.ts'
import { textChunks, type TextFile } from '../text.ts'
import { nullsInChunks } from './non-finite.ts'
import type { Entry } from './types.ts'

/** An integer that a double may round, which would merge two users' ids. */
export const longInteger = /^-?\d{16,}$/

/**
 * The items of one JSON array, or JSON values that follow one another over several lines each. Comments and trailing
 * commas are allowed. `onKey` hears the keys in the file's order, which objects lose for keys that are whole numbers.
 */
export async function* jsonEntries(
  file: TextFile,
  shape: 'array' | 'values',
  onKey?: (key: string, depth: number) => void,
): AsyncGenerator<Entry> {
  const { path } = file
  const tokenize = jsoncParser({
    streamValues: false,
    streamWhitespace: false,
    streamComments: false,
    packComments: false,
    jsonStreaming: true,
    maxDepth: limits.nesting,
  })
  const assembler = new Assembler()
  let items = 0
  let pending = 0

  function* entriesIn(chunk: string | typeof none): Generator<Entry> {
    let tokens: ReturnType<typeof tokenize>
    try {
      // `none` flushes the parser, which its types leave out.
      tokens = tokenize(chunk as string)
    } catch (error) {
      throw syntaxError(path, error, items, chunk === none)
    }
    if (!isMany(tokens)) return
    for (const token of getManyValues(tokens) as Token[]) {
      const bracket = token.name === 'startArray' || token.name === 'endArray'
      if (shape === 'array' && bracket && assembler.depth === 0) continue
      if (token.name === 'keyValue') onKey?.(token.value, assembler.depth)
      if (token.name === 'numberValue' && longInteger.test(token.value)) assembler.stringValue(token.value)
      else assembler.consume(token)
      if (!assembler.done) continue
      pending = 0
      yield { at: `item ${++items}`, value: assembler.current }
    }
  }

  const nulls = nullsInChunks()
  let start = '\n'
  for await (const chunk of textChunks(file)) {
    pending += chunk.length
    // A Markdown fence becomes a comment. No JSON string holds a bare line break, so no text changes.
    yield* entriesIn(nulls.next((start + chunk).replaceAll('\n```', '\n//')))
    start = ''
    if (pending > limits.rowCharacters)
      throw rowTooLong(`${path}, item ${items + 1},`, shape === 'values' ? asJsonLines : '')
  }
  yield* entriesIn(nulls.rest())
  yield* entriesIn(none)
}

function syntaxError(path: string, error: unknown, itemsRead: number, atEnd: boolean): InputError {
  if (error instanceof RangeError) return tooDeep(path)
  if (atEnd) {
    return new InputError(`${path} stops short after item ${itemsRead}. If it was downloaded, download it again.`)
  }
  const where = itemsRead > 0 ? ` somewhere after item ${itemsRead}` : ''
  const cause = messageOf(error).replace(/^Parser (cannot parse input: |has )/, '')
  return new InputError(`${path} is not valid JSON${where}: ${cause}. Look for a missing comma or an unescaped quote.`)
}
