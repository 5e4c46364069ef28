import { getManyValues, isMany, none } from 'stream-chain/defs.js'
import { Assembler } from 'stream-json/core/assembler.js'
import { jsonParser } from 'stream-json/core/parser.js'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { limits, rowTooLong } from '../limits.ts'
import { textChunks } from '../text.ts'
import type { Entry } from './types.ts'

/** An integer that a double may round, which would merge two users' ids. */
export const longInteger = /^-?\d{16,}$/

/** The items of one JSON array, or JSON values that follow one another over several lines each. */
export async function* jsonEntries(path: string, shape: 'array' | 'values'): AsyncGenerator<Entry> {
  const tokenize = jsonParser({ streamValues: false, jsonStreaming: true, maxDepth: limits.nesting })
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
    for (const token of getManyValues(tokens)) {
      const bracket = token.name === 'startArray' || token.name === 'endArray'
      if (shape === 'array' && bracket && assembler.depth === 0) continue
      if (token.name === 'numberValue' && longInteger.test(token.value)) assembler.stringValue(token.value)
      else assembler.consume(token)
      if (!assembler.done) continue
      pending = 0
      yield { at: `item ${++items}`, value: assembler.current }
    }
  }

  for await (const chunk of textChunks(path)) {
    pending += chunk.length
    yield* entriesIn(chunk)
    if (pending > limits.rowCharacters) throw rowTooLong(`${path}, item ${items + 1},`)
  }
  yield* entriesIn(none)
}

function syntaxError(path: string, error: unknown, itemsRead: number, atEnd: boolean): InputError {
  if (error instanceof RangeError) {
    return new InputError(`${path} is nested more than ${limits.nesting} levels deep. Is it the right file?`)
  }
  if (atEnd) {
    return new InputError(`${path} stops short after item ${itemsRead}. If it was downloaded, download it again.`)
  }
  const where = itemsRead > 0 ? ` somewhere after item ${itemsRead}` : ''
  const cause = messageOf(error).replace(/^Parser (cannot parse input: |has )/, '')
  return new InputError(
    `${path} is not valid JSON${where}: ${cause}. Look for a comment, a comma too many or too few, or an unescaped quote.`,
  )
}
