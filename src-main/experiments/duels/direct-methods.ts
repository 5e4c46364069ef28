import { z } from 'zod'

const methods = [
  { name: 'naive', needs: null, summary: 'The same prompt and history, with no persona or keywords.' },
  { name: 'oracle', needs: 'bank', summary: 'The best response in the pool: a ceiling, never ranked. Banks only.' },
  {
    name: 'persona-agent',
    needs: 'live',
    summary: 'Rehearses on the history and rewrites one persona. Needs a live model.',
  },
] as const

export type DirectName = (typeof methods)[number]['name']

/** The methods that play no duels. */
export const directMethods = methods.map((method) => ({ ...method, options: z.strictObject({}) }))
