// A spec's `prompts`, which stand in for the shipped templates of the same names.
import { readdirSync } from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { suggestion } from '../datasets/validate.ts'
import { InputError } from '../foundation/errors.ts'
import { fieldError } from '../foundation/field-errors.ts'
import { hashOf } from '../foundation/hash.ts'
import { resourcePath } from '../foundation/locations.ts'
import { promptTemplates } from '../foundation/prompts.ts'
import { readText } from '../foundation/text-file.ts'
import type { OwnFile } from './own-files.ts'

/** These belong to a data set's reading and to a model's pin. A data set's task is `data.task`. */
const fixedFolders = ['tasks', 'embedding']
const mostCharacters = 100_000

const ownPrompt = z.union([z.string().min(1).max(mostCharacters), z.strictObject({ file: z.string().trim().min(1) })])

export type OwnPrompts = Record<string, z.output<typeof ownPrompt>>

/** By name, such as "responses/persona": the text, or the file that holds it. */
export const promptsKey: z.ZodOptional<z.ZodType<OwnPrompts, OwnPrompts>> = z.record(z.string(), ownPrompt).optional()

/** The shipped templates that a spec may replace, by name. */
export function shippedPrompts(): Record<string, string> {
  const folders = readdirSync(resourcePath('prompts')).filter((folder) => !fixedFolders.includes(folder))
  return Object.fromEntries(
    folders.flatMap((folder) =>
      Object.entries(promptTemplates(folder)).map(([name, text]) => [`${folder}/${name}`, text]),
    ),
  )
}

/** A template may leave out any slot of the shipped one, and can add none. */
export function readOwnPrompts(own: OwnPrompts = {}): { texts: Record<string, string>; files: OwnFile[] } {
  const texts: Record<string, string> = {}
  const files: OwnFile[] = []
  // Sorted, because the order of a spec's keys is no part of its identity.
  for (const name of Object.keys(own).sort()) {
    const given = own[name]
    try {
      const typed = typeof given === 'string' ? given : readText(given.file, mostCharacters)
      texts[name] = checkedTemplate(name, typed.replaceAll('\r\n', '\n').trimEnd())
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      throw fieldError(`prompts.${name}`, error.message, `prompts: ${name}: ${error.message}`)
    }
    if (typeof given !== 'string')
      files.push({ kind: 'prompt', file: path.basename(given.file), hash: hashOf(texts[name]) })
  }
  return { texts, files }
}

function checkedTemplate(name: string, typed: string): string {
  const shipped = shippedPrompts()
  if (!Object.hasOwn(shipped, name))
    throw new InputError(`There is no such prompt. ${suggestion(name, Object.keys(shipped))}`)
  if (!typed) throw new InputError('The prompt is empty.')
  const text = typed.replace(/\{\{\s*(\w+)\s*\}\}/g, '{{$1}}')
  const known = slotsOf(shipped[name])
  const unknown = slotsOf(text).find((slot) => !known.includes(slot))
  if (unknown) throw new InputError(`Nothing fills ${unknown}. This prompt's slots are: ${known.join(', ') || 'none'}.`)
  return text
}

function slotsOf(template: string): string[] {
  return [...new Set(template.match(/\{\{\w+\}\}/g))]
}
