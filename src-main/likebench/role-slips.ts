import type { Moment } from '../store/conversations.ts'
import { cuesAt, describePrior } from './cohort/describe.ts'
import type { Prior } from './cohort/types.ts'
import type { Dialogue } from './dialogue.ts'

/** Shorter texts, such as "Thanks!", are repeated in good faith. */
const tellingLength = 24

/** The plan of one turn, as the simulated user reads it. */
export function planOf(prior: Prior, { turn }: Moment, turns: number): string {
  return [describePrior(prior), ...cuesAt(prior, turn, turns)].join('\n')
}

/** How a simulated user's message plainly falls out of role, if it does. Subtler slips go unnoticed. */
export function roleSlip(message: string, plan: string, dialogue: Dialogue): string | undefined {
  if (plan.split('\n').some((line) => line.includes(': ') && message.includes(line.slice(0, tellingLength)))) {
    return 'It recites its private plan.'
  }
  if (message.length < tellingLength) return undefined
  if (dialogue.some(({ reply }) => reply.includes(message))) return 'It copies a reply of the assistant.'
  return dialogue.some((earlier) => earlier.message === message) ? 'It repeats an earlier message.' : undefined
}
