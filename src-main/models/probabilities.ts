import { sum } from 'd3'
import type { Outcome } from '../foundation/outcome.ts'
import type { Channel } from './channel.ts'
import { generate } from './generation.ts'
import type { TokenChance } from './providers/types.ts'
import type { LabelCall } from './types.ts'

/** With less on the labels, the model was about to say something else, and their proportions mean little. */
const leastMass = 0.1

export async function probabilities(channel: Channel, { labels, ...call }: LabelCall): Promise<Outcome<number[]>> {
  // At temperature 1, since some servers report probabilities after it has been applied.
  const reply = await generate(channel, { ...call, seed: 0, temperature: 1, maxTokens: 1, firstTokens: true })
  return reply.status === 'ok' ? labelShares(JSON.parse(reply.value.text) as TokenChance[], labels) : reply
}

/** A label counts in any letter case, and with any space around it. */
function labelShares(tokens: TokenChance[], labels: readonly string[]): Outcome<number[]> {
  const masses = labels.map((label) =>
    sum(tokens, ([token, logprob]) => (token.trim().toLowerCase() === label.toLowerCase() ? Math.exp(logprob) : 0)),
  )
  const total = sum(masses)
  if (total >= leastMass) return { status: 'ok', value: masses.map((mass) => mass / total) }
  const likeliest = JSON.stringify(tokens.at(0)?.[0] ?? '')
  return {
    status: 'failed',
    cause: 'invalid-output',
    detail: `Only ${Math.round(100 * total)}% of the first token's probability was on ${labels.join(', ')}. The likeliest was ${likeliest}.`,
  }
}
