import { z } from 'zod'
import { perOwner } from '../foundation/cache.ts'
import type { Failure, Outcome } from '../foundation/outcome.ts'
import { seedFor } from '../foundation/random.ts'
import type { Channel } from './channel.ts'
import { generate } from './generation.ts'
import type { Reply, TextCall } from './types.ts'

const tries = 3
/** At temperature 0 another seed would only repeat the invalid reply. */
const retryTemperature = 0.5
/** Longer repetitions in a grammar crash Ollama's runner. */
const longestRepetition = 1000

/** Servers that do not enforce the schema let a model wrap its JSON in Markdown. */
const codeFence = /^[^{[`]*```(?:json)?([^]*)```[^`]*$/i

export async function structured<Value>(
  channel: Channel,
  call: TextCall,
  schema: z.ZodType<Value>,
): Promise<Outcome<Value>> {
  const format = formatOf(schema)
  let { seed, temperature, maxTokens } = call
  for (let tried = 1; ; tried++) {
    const reply = await generate(channel, { ...call, format, seed, temperature, maxTokens })
    const outcome = reply.status === 'ok' ? readJson(reply.value, schema) : reply
    if (outcome.status === 'ok' || tried === tries) return outcome
    // Another seed does not change the prompt.
    if (outcome.cause === 'context-overflow' || outcome.cause === 'refused') return outcome
    seed = seedFor('structured retry', call.seed, tried)
    temperature = Math.max(temperature, retryTemperature)
    if (reply.status === 'ok' && reply.value.finish === 'length') maxTokens = 2 * call.maxTokens
  }
}

export function readJson<Value>(
  { text, finish }: Pick<Reply, 'text' | 'finish'>,
  schema: z.ZodType<Value>,
): Outcome<Value> {
  const invalid = (detail: string): Failure => ({ status: 'failed', cause: 'invalid-output', detail })
  let json: unknown
  try {
    json = JSON.parse(codeFence.exec(text)?.[1] ?? text)
  } catch {
    return invalid(finish === 'stop' ? 'The reply is not JSON.' : `The reply's JSON was cut short (${finish}).`)
  }
  const parsed = schema.safeParse(json)
  return parsed.success ? { status: 'ok', value: parsed.data } : invalid(z.prettifyError(parsed.error))
}

/** The part of a schema that a server can safely enforce. The reply is checked against all of it afterwards. */
export const formatOf: (schema: z.ZodType) => object = perOwner((schema) => {
  const { $schema: _, ...format } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema: node }) {
      delete node.pattern
      if (node.properties) node.additionalProperties ??= false
      for (const bound of ['minLength', 'maxLength', 'minItems', 'maxItems'] as const) {
        if ((node[bound] ?? 0) > longestRepetition) delete node[bound]
      }
      for (const bound of ['minimum', 'maximum'] as const) {
        if (Math.abs(node[bound] ?? 0) >= 2 ** 31) delete node[bound]
      }
    },
  })
  return format
})
