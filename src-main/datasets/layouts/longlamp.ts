import { prompt } from '../../foundation/prompts.ts'
import type { Fields } from '../containers/types.ts'
import type { HistoryEntry } from '../types.ts'
import { recordsOf, textOf } from './fields.ts'
import { splitProfile } from './profile.ts'
import { rowPerUser } from './row-per-user.ts'
import type { Layout } from './types.ts'

export const longlamp2 = longlamp('longlamp-2', 'name', 'abstract', (entry) => {
  const title = textOf(entry.title)
  return { input: title && prompt('tasks/longlamp-2-query', { title }), output: textOf(entry.abstract) }
})

export const longlamp3 = longlamp('longlamp-3', 'reviewerId', 'reviewText', (entry) => {
  const description = [entry.description].flat().map(textOf).join(' ').trim()
  const rating = textOf(entry.overall).replace(/\.0$/, '') || 'not given'
  return {
    input: description && prompt('tasks/longlamp-3-query', { description, rating }),
    output: textOf(entry.reviewText),
  }
})

export const longlamp4 = longlamp('longlamp-4', 'author', 'content', (entry) => {
  const summary = textOf(entry.summary)
  return {
    input: summary ? prompt('tasks/longlamp-4-query', { summary }) : textOf(entry.input),
    output: textOf(entry.content) || textOf(entry.output),
  }
})

/** The row's own input stays as published, since it holds details (keywords, a summary) that entries lack. */
function longlamp(format: string, userColumn: string, body: string, pair: (entry: Fields) => HistoryEntry): Layout {
  return {
    format,
    task: format,
    responseTokens: 512,
    matches: ({ rows }) =>
      rows.some(
        (fields) =>
          userColumn in fields &&
          'input' in fields &&
          recordsOf(fields.profile).some((entry) => body in entry || (body === 'content' && 'output' in entry)),
      ),
    read: rowPerUser((tally) => ({ fields }) => {
      const id = textOf(fields[userColumn])
      if (!id) return { skip: `no ${userColumn}` }
      const own = { input: textOf(fields.input), output: textOf(fields.output) }
      const whole = own.input !== '' && own.output !== ''
      if (!whole) tally.note('Rows with an empty input or output, whose queries all come from the profile')
      return splitProfile(id, whole ? own : null, recordsOf(fields.profile).map(pair), tally)
    }),
  }
}
