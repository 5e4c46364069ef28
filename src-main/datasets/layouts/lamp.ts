import { z } from 'zod'
import { hashOf } from '../../foundation/hash.ts'
import { limits } from '../../foundation/limits.ts'
import type { Tally } from '../tally.ts'
import { readJson } from '../../foundation/text-file.ts'
import { validateData } from '../validate.ts'
import { authorRecogniser } from './authors.ts'
import { recordsOf, textOf } from './fields.ts'
import { splitProfile } from './profile.ts'
import { repeatedUser, rowPerUser, type RowReader } from './row-per-user.ts'
import type { Layout } from './types.ts'

export const lamp4 = lamp('lamp-4', 'Generate a headline for the following article:', 'text')
export const lamp5 = lamp('lamp-5', 'Generate a title for the following abstract of a paper:', 'abstract')

/** `opening` is cut from the row's input, so that query 0 reads like the further ones and our task prompt leads all. */
function lamp(format: string, opening: string, body: string): Layout {
  return {
    format,
    task: format,
    responseTokens: 48,
    matches: ({ rows }) =>
      rows.some(({ profile, input }) => Array.isArray(profile) && textOf(input).startsWith(opening)),
    read: rowPerUser((tally) => lampReader(opening, body, tally)),
  }
}

function lampReader(opening: string, body: string, tally: Tally): RowReader {
  const metBefore = authorRecogniser()
  const answerFiles = new Map<string, Map<string, string>>()
  const questions = new Set<string>()
  return async ({ fields, file }) => {
    if (!textOf(fields.input).startsWith(opening)) return { skip: `the input does not start with "${opening}"` }
    if (file.answers && !answerFiles.has(file.answers)) answerFiles.set(file.answers, await readAnswers(file.answers))
    const question = textOf(fields.id)
    const input = textOf(fields.input).slice(opening.length).trim()
    const output = answerFiles.get(file.answers ?? '')?.get(question) ?? textOf(fields.output)
    const profile = recordsOf(fields.profile).map((entry) => ({
      input: textOf(entry[body]),
      output: textOf(entry.title),
    }))
    // Splits may number their questions alike.
    const unnamed = question && !questions.has(hashOf(question)) ? question : `${question}-${hashOf(input).slice(0, 8)}`
    const author = textOf(fields.user_id)
    const user = splitProfile(author || unnamed, input && output ? { input, output } : null, profile, tally)
    if ('skip' in user) return user
    if (!author && metBefore(profile.filter((entry) => entry.output))) return { skip: repeatedUser }
    questions.add(hashOf(question))
    if (!input) tally.note('Rows whose own question is empty, and whose queries all come from the profile')
    else if (!output)
      tally.note('Rows with no answer in an outputs file beside them, whose queries all come from the profile')
    return user
  }
}

const answersSchema = z.object({ golds: z.array(z.object({ id: z.unknown(), output: z.unknown() })) })

async function readAnswers(path: string): Promise<Map<string, string>> {
  const value = readJson(path, limits.answersBytes, (cause) => `is not valid JSON (${cause}). Download it again.`)
  return new Map(validateData(answersSchema, value, path).golds.map((gold) => [textOf(gold.id), textOf(gold.output)]))
}
