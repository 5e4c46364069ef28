import { mean } from 'd3'
import { observed } from '../../../models/observed.ts'
import type { Gateway } from '../../../models/types.ts'
import { buildPool } from '../../../personas/pool.ts'
import { responseCall } from '../../../personas/responder.ts'
import { responseSettings } from '../play/responses.ts'
import type { TrialGroup } from '../play/trial-groups.ts'

/** Mean reply tokens by purpose. */
type Lengths = Partial<Record<string, number>>

/** By `sampleKey`. */
export type SampledLengths = Map<string, Lengths>

export function sampleKey({ source, condition, spec }: TrialGroup): string {
  return JSON.stringify([source.name, condition.models.generator, source.responseTokens, spec.thinking?.generator])
}

/**
 * Models often stop before their cap, so for each data set and generator the first user gets a pool of three and a
 * response from each. The run later finds these calls in the store.
 */
export async function sampleCalls(gateway: Gateway, groups: TrialGroup[]): Promise<SampledLengths> {
  const lengths: SampledLengths = new Map()
  for (const group of groups) {
    if (group.user.recorded || lengths.has(sampleKey(group))) continue
    const tokens: Record<string, number[]> = {}
    const observing = observed(gateway, ({ purpose }, reply) => (tokens[purpose] ??= []).push(reply.replyTokens))

    const { owner, user, condition, spec } = group
    const models = { generator: condition.models.generator!, embedder: condition.models.embedder! }
    const own = condition.ownPool?.slice(0, 3)
    const pool = await buildPool(observing, {
      ...condition.personas,
      count: 3,
      own,
      owner,
      history: user.history,
      models,
    })
    if (pool.status === 'ok') {
      const history = user.history.slice(0, spec.responses.history)
      const request = {
        ...responseSettings(group),
        history,
        keywords: pool.value.keywords,
        input: user.queries[0].input,
      }
      await Promise.all(
        [null, ...pool.value.personas.map(({ text }) => text)].map((persona) =>
          observing.generate(responseCall(request, persona)),
        ),
      )
    }
    lengths.set(
      sampleKey(group),
      Object.fromEntries(Object.entries(tokens).map(([purpose, counts]) => [purpose, mean(counts)])),
    )
  }
  return lengths
}
