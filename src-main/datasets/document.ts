import { Lexer, parseAllDocuments } from 'yaml'
import { InputError, messageOf } from '../foundation/errors.ts'
import { checkNesting, limits, tooDeep } from './limits.ts'
import { readText } from './text.ts'

export { validate } from './validate.ts'

/** One YAML or JSON document. A key given twice is an error, since one of its values would be lost. */
export async function readDocument(path: string, maxBytes: number): Promise<unknown> {
  const text = asPasted(await readText(path, maxBytes))
  checkBrackets(text, path)
  let values: unknown[]
  try {
    values = parseAllDocuments(text, { merge: true, logLevel: 'error' }).map((document) => {
      if (document.errors.length > 0) throw document.errors[0]
      return document.toJS()
    })
  } catch (error) {
    const cause = messageOf(error).split('\n')[0].replace(/[:.]$/, '')
    throw new InputError(`${path} is not valid YAML or JSON: ${cause}. Mend that and try again.`)
  }
  const documents = values.filter((value) => value !== null)
  if (documents.length === 0) throw new InputError(`${path} is empty.`)
  if (documents.length > 1) throw new InputError(`${path} holds ${documents.length} documents. Keep one to a file.`)
  checkNesting(documents[0], path)
  return documents[0]
}

/** The parser takes seconds to give up on a long run of open brackets. */
function checkBrackets(text: string, path: string): void {
  let depth = 0
  for (const token of new Lexer().lex(text)) {
    if (token === ']' || token === '}') depth--
    else if ((token === '[' || token === '{') && ++depth > limits.nesting) throw tooDeep(path)
  }
}

/** Undoes what copying from a page or a chat adds to a document. Each line keeps its number. */
function asPasted(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^(```\w*|\/\/.*)$/gm, '')
    .replace(/^[ \u00a0]*(-[ \u00a0]+)?([\w"]+:\u00a0)?/gm, (start) => start.replaceAll('\u00a0', ' '))
}
