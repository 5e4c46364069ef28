import { Composer, CST, Lexer, LineCounter, Parser } from 'yaml'
import { InputError, messageOf } from './errors.ts'
import { checkNesting, limits, tooDeep } from './limits.ts'
import { readText } from './text-file.ts'

/**
 * One YAML or JSON document. A key given twice is an error, since one of its values would be lost. So is an empty file,
 * unless `ifEmpty` stands for it.
 */
export function readYaml(path: string, maxBytes: number, ifEmpty?: object): unknown {
  const text = asPasted(readText(path, maxBytes))
  const lines = new LineCounter()
  const tokens = [...tokensWithinLimits(text, path, lines)]
  let values: unknown[]
  try {
    values = Array.from(new Composer({ merge: true, logLevel: 'error' }).compose(tokens), (document) => {
      const [error] = document.errors
      if (!error) return document.toJS()
      const { line, col } = lines.linePos(error.pos[0])
      throw new Error(`${error.message} at line ${line}, column ${col}`)
    })
  } catch (error) {
    const cause = messageOf(error).split('\n')[0].replace(/[:.]$/, '')
    throw new InputError(`${path} is not valid YAML or JSON: ${cause}. Mend that and try again.`)
  }
  const documents = values.filter((value) => value !== null)
  const document = documents[0] ?? ifEmpty
  if (document === undefined) throw new InputError(`${path} is empty.`)
  if (documents.length > 1) throw new InputError(`${path} holds ${documents.length} documents. Keep one to a file.`)
  checkNesting(document, path)
  return document
}

/**
 * Parses until a limit is passed. The library takes quadratic time over the keys of one mapping and over aliases, and
 * seconds to give up on a long run of open brackets.
 */
function* tokensWithinLimits(text: string, path: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine)
  const tooMany = (limit: number, what: string): InputError =>
    new InputError(`${path} has more than ${limit} ${what}, by line ${lines.lineStarts.length}. Is it the right file?`)
  let aliases = 0
  lines.addNewLine(0)
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme)
    // Besides the open collections, the stack holds the document and the scalar in hand.
    if (parser.stack.length > limits.nesting + 2) throw tooDeep(path)
    if (CST.tokenType(lexeme) === 'alias' && ++aliases > limits.documentAliases)
      throw tooMany(limits.documentAliases, 'aliases')
    const collection = parser.stack.findLast(CST.isCollection)
    if (!collection) continue
    const isList = 'start' in collection ? collection.start.source === '[' : collection.type === 'block-seq'
    const limit = isList ? limits.documentListItems : limits.documentKeys
    // The last item may be no more than a comment or a comma.
    if (collection.items.length > limit + 1) throw tooMany(limit, isList ? 'items in one list' : 'keys in one place')
  }
  yield* parser.end()
}

/** Undoes what copying from a page or a chat adds to a document. Each line keeps its number. */
function asPasted(text: string): string {
  const unfenced = text.replace(/\r\n?/g, '\n').replace(/^(```\w*|\/\/.*)$/gm, '')
  if (!unfenced.includes('\u00a0')) return unfenced
  return unfenced.replace(/^[ \u00a0]*(-[ \u00a0]+)?([\w"]+:\u00a0)?/gm, (start) => start.replaceAll('\u00a0', ' '))
}
