import { unlessRefused } from '../../../models/refused-text.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import type { Gateway } from '../../../models/types.ts'
import type { Returned } from './scoring.ts'
import type { TrialGroup } from './trial-groups.ts'
import type { TrialModels } from './trial-driver.ts'

/** `charged` adds what the method asked of the generator on that query to the answer's cost. */
export function trialModels(
  gateway: Gateway,
  { owner, condition, spec }: TrialGroup,
): { models: TrialModels; charged(query: number, returned: Returned): Returned } {
  const { generator, embedder } = condition.models
  const thinkingTokens = thinkingTokensOf(spec.thinking, 'generator')
  const calls: { query: number; milliseconds: number }[] = []
  const models: TrialModels = {}
  if (generator)
    models.generate = async (query, request) => {
      const outcome = await gateway.generate({ ...request, owner, purpose: 'method', model: generator, thinkingTokens })
      calls.push({ query, milliseconds: outcome.status === 'ok' ? outcome.value.milliseconds : 0 })
      return outcome.status === 'ok' ? outcome.value.text.trim() : null
    }
  if (embedder)
    models.embed = async (texts) => {
      const vectors = await unlessRefused(gateway.embed({ owner, purpose: 'embedding', model: embedder, texts }))
      return vectors.status === 'ok' ? vectors.value : null
    }
  return {
    models,
    charged: (query, returned) =>
      calls
        .filter((call) => call.query === query)
        .reduce(
          (cost, { milliseconds }) => ({
            ...cost,
            generations: cost.generations + 1,
            generationMilliseconds: cost.generationMilliseconds + milliseconds,
          }),
          returned,
        ),
  }
}
