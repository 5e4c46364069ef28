import { pick, randomFor, seedFor, type Random } from '../../src-main/foundation/random.ts'
import { unit } from '../../src-main/foundation/vectors.ts'
import type { Message } from '../../src-main/models/types.ts'

export interface JsonSchema {
  type?: string | string[]
  const?: unknown
  enum?: unknown[]
  anyOf?: JsonSchema[]
  oneOf?: JsonSchema[]
  properties?: Record<string, JsonSchema>
  items?: JsonSchema
  prefixItems?: JsonSchema[]
  minItems?: number
  maxItems?: number
  minLength?: number
  maxLength?: number
  minimum?: number
  maximum?: number
  exclusiveMinimum?: number
}

export interface FakeChat {
  model: string
  messages: Message[]
  /** All the messages' text. */
  text: string
  seed: number
  temperature: number
  maxTokens: number
  format?: JsonSchema
}

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['nothing']

/** A function of the request alone: words drawn from its prompt, or JSON that fits its schema. */
export function defaultReply({ model, text, seed, maxTokens, format }: FakeChat): string {
  const random = randomFor(model, text, seed)
  const words = wordsOf(text)
  const phrase = (length: number) => Array.from({ length }, () => pick(words, random)).join(' ')
  if (format) return JSON.stringify(valueFor(format, random, phrase))
  return `${phrase(Math.min(maxTokens, 8 + Math.floor(random() * 24)))}.`
}

/** A function of the request alone: a distribution over the labels that the judges' questions allow. */
export function defaultTokens({ model, text }: FakeChat): Record<string, number> {
  const random = randomFor(model, text)
  const labels = ['A', 'B', 'Yes', 'No', '1', '2', '3', '4', '5']
  return Object.fromEntries(labels.map((label) => [label, (0.5 + random() / 2) / labels.length]))
}

function valueFor(schema: JsonSchema, random: Random, phrase: (length: number) => string): unknown {
  const next = (inner: JsonSchema) => valueFor(inner, random, phrase)
  const between = (low: number, high: number) => low + Math.floor(random() * (high - low + 1))
  if ('const' in schema) return schema.const
  if (schema.enum) return pick(schema.enum, random)
  const branches = schema.anyOf ?? schema.oneOf
  if (branches) return next(pick(branches, random))
  switch (Array.isArray(schema.type) ? pick(schema.type, random) : schema.type) {
    case 'object':
      return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([name, inner]) => [name, next(inner)]))
    case 'array': {
      if (schema.prefixItems) return schema.prefixItems.map(next)
      const most = schema.maxItems ?? Infinity
      const least = Math.min(schema.minItems || 1, most)
      return Array.from({ length: between(least, Math.min(most, least + 2)) }, () => next(schema.items ?? {}))
    }
    case 'integer':
    case 'number': {
      const low = schema.minimum ?? (schema.exclusiveMinimum ?? -1) + 1
      return between(low, schema.maximum ?? low + 5)
    }
    case 'boolean':
      return random() < 0.5
    case 'null':
      return null
    default:
      return phrase(Math.max(4, schema.minLength ?? 0)).slice(0, schema.maxLength)
  }
}

/** Texts that share words are near each other. */
export function bagOfWords(text: string, dimensions: number): number[] {
  const counts = new Float64Array(dimensions)
  for (const word of wordsOf(text)) counts[seedFor(word) % dimensions]++
  return [...unit(counts)]
}
