import path from 'node:path'
import { z } from 'zod'
import { InputError } from '../foundation/errors.ts'
import { readText } from '../foundation/text-file.ts'

const mostBytes = 50 * 1024 * 1024

const persona = z.union([
  z.string(),
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ persona: z.string() }).transform((row) => row.persona),
])

/** The user's own personas, in the file's order. One that is repeated counts once. */
export function readPersonas(file: string): string[] {
  const text = readText(file, mostBytes).replace(/\r\n?/g, '\n').trim()
  const ending = path.extname(file).toLowerCase()
  const listed = ['.json', '.jsonl'].includes(ending) ? fromJson(file, text) : fromText(file, text, ending)
  const personas = [...new Set(listed.map((each) => each.trim()).filter(Boolean))]
  if (personas.length < 2) throw new InputError(`${file} needs at least two different personas.`)
  return personas
}

function fromText(file: string, text: string, ending: string): string[] {
  if (ending !== '.txt' && ending !== '.md')
    throw new InputError(`${file} cannot be read as personas. Save them as .txt, .md, .json or .jsonl.`)
  const blankLine = /\n\s*\n/
  return text.split(blankLine.test(text) ? blankLine : '\n')
}

function fromJson(file: string, text: string): string[] {
  const parsed = (json: string, place: string): unknown => {
    try {
      return JSON.parse(json)
    } catch (cause) {
      throw new InputError(`${place} is not valid JSON. Give one list, or one value on each line.`, { cause })
    }
  }
  const rows = text.startsWith('[')
    ? (parsed(text, file) as unknown[])
    : text.split('\n').flatMap((line, index) => (line.trim() ? [parsed(line, `${file}, line ${index + 1},`)] : []))
  return rows.map((row, index) => {
    const { data } = persona.safeParse(row)
    if (data === undefined)
      throw new InputError(
        `${file}: entry ${index + 1} is no persona. Give a text, or an object with "text" or "persona".`,
      )
    return data
  })
}
