import { hashOf } from '../../foundation/hash.ts'
import { isFields, type Fields } from '../containers/types.ts'
import type { HistoryEntry } from '../types.ts'
import { recordsOf, textOf } from './fields.ts'
import { folded } from './leaks.ts'
import { rowPerUser } from './row-per-user.ts'
import type { Layout } from './types.ts'

type Form = 'explicit' | 'choice-based' | 'persona-driven'

export const prefevalExplicit = prefeval('explicit', ({ preference }) => [{ input: textOf(preference), output: '' }])

export const prefevalChoiceBased = prefeval('choice-based', ({ conversation }) => {
  if (!isFields(conversation) || !textOf(conversation.user_selection)) return []
  return [
    { input: textOf(conversation.query), output: textOf(conversation.assistant_options) },
    { input: textOf(conversation.user_selection), output: textOf(conversation.assistant_acknowledgment) },
  ]
})

// Keys that are whole numbers enumerate in numeric order, whatever their order in the file.
export const prefevalPersonaDriven = prefeval('persona-driven', ({ conversation }) =>
  recordsOf(Object.values(conversation ?? {})).map((turn) => ({
    input: textOf(turn.user),
    output: textOf(turn.assistant),
  })),
)

function formOf(fields: Fields): Form {
  const { conversation } = fields
  if ('options' in fields || (isFields(conversation) && 'user_selection' in conversation)) return 'choice-based'
  return 'conversation' in fields || 'persona' in fields ? 'persona-driven' : 'explicit'
}

/** In history the user's words are the input, and the assistant's the output. */
function prefeval(form: Form, historyOf: (fields: Fields) => HistoryEntry[]): Layout {
  return {
    format: `prefeval-${form}`,
    task: 'prefeval',
    responseTokens: 256,
    matches: ({ rows }) => {
      const item = rows.find((fields) => 'preference' in fields && 'question' in fields)
      return item !== undefined && formOf(item) === form
    },
    read: rowPerUser(() => ({ fields }) => {
      const preference = textOf(fields.preference)
      const question = textOf(fields.question)
      if (!preference) return { skip: 'no preference' }
      if (!question) return { skip: 'no question' }
      if (formOf(fields) !== form) return { skip: `not of the ${form} form` }
      const history = historyOf(fields).filter((entry) => entry.input || entry.output)
      if (history.length === 0) return { skip: 'no conversation' }
      return {
        // Items have no ids. This one differs between topics, and is the same for an item's three forms.
        id: hashOf(folded(preference), folded(question)).slice(0, 12),
        history,
        queries: [{ input: question, target: { kind: 'preference', text: preference } }],
      }
    }),
  }
}
