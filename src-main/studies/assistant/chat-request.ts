// OpenAI's request for a chat completion, as far as a local text model can honour it.
import { z } from 'zod'
import { seedFor } from '../../foundation/random.ts'
import type { ChatCall, Message } from '../../models/types.ts'

export const modelName = 'personal'

/** A refusal, with the fields of the protocol's error. */
export class ApiError extends Error {
  override name = 'ApiError'
  readonly status: number
  readonly code: string
  readonly param: string | null

  constructor(status: number, code: string, message: string, param: string | null = null) {
    super(message)
    this.status = status
    this.code = code
    this.param = param
  }
}

/** What is left out is the vault's to decide. */
export type ChatRequest = Pick<ChatCall, 'messages' | 'format' | 'sampling'> &
  Partial<Pick<ChatCall, 'seed' | 'temperature' | 'maxTokens'>>

const optional = <Value>(schema: z.ZodType<Value>) => schema.nullish().transform((value) => value ?? undefined)
const list = optional(z.array(z.unknown()))
const penalty = optional(z.number().min(-2).max(2))
// Some clients send -1 or 0 for "no limit".
const tokens = optional(z.int()).transform((count) => (count !== undefined && count > 0 ? count : undefined))

const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: optional(z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])),
  tool_calls: list,
  function_call: z.unknown().optional(),
})

/** Fields that are not named here, such as `user` and `store`, change nothing. */
const body = z.object({
  model: z.string(),
  messages: z.array(message).min(1),
  stream: optional(z.boolean()),
  stream_options: optional(z.object({ include_usage: optional(z.boolean()) })),
  max_tokens: tokens,
  max_completion_tokens: tokens,
  temperature: optional(z.number().min(0).max(2)),
  top_p: optional(z.number().min(0).max(1)),
  presence_penalty: penalty,
  frequency_penalty: penalty,
  seed: optional(z.number()),
  stop: optional(z.union([z.string(), z.array(z.string()).max(16)])),
  response_format: optional(
    z.discriminatedUnion('type', [
      z.object({ type: z.enum(['text', 'json_object']) }),
      z.object({ type: z.literal('json_schema'), json_schema: z.object({ schema: z.looseObject({}).optional() }) }),
    ]),
  ),
  n: optional(z.int()),
  logprobs: optional(z.boolean()),
  modalities: optional(z.array(z.string())),
  tools: list,
  functions: list,
  tool_choice: z.unknown().optional(),
})

const noTools = 'calls no tools. Turn tools off in your chat app'

function unsupported(param: string, limit: string): ApiError {
  return new ApiError(400, 'unsupported_parameter', `This assistant ${limit}.`, param)
}

export function unknownModel(): ApiError {
  return new ApiError(404, 'model_not_found', `The one model here is called "${modelName}".`, 'model')
}

export function parseChatRequest(json: unknown): { chat: ChatRequest; streams: boolean; wantsUsage: boolean } {
  const parsed = body.safeParse(json)
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues
    const param = z.core.toDotPath(path)
    throw new ApiError(400, 'invalid_value', `${param || 'The request'}: ${message}`, param || null)
  }
  const given = parsed.data
  if (given.model !== modelName) throw unknownModel()
  if (given.tools?.length && given.tool_choice !== 'none') throw unsupported('tools', noTools)
  if (given.functions?.length) throw unsupported('functions', noTools)
  if ((given.n ?? 1) !== 1) throw unsupported('n', 'gives one reply to a request')
  if (given.logprobs) throw unsupported('logprobs', 'gives no token probabilities')
  if (given.modalities?.some((modality) => modality !== 'text')) throw unsupported('modalities', 'writes text only')
  const messages = given.messages.map(messageOf)

  const { seed, temperature, top_p, presence_penalty, frequency_penalty, response_format: format } = given
  const stop = [given.stop ?? []].flat().filter(Boolean)
  const sampling = { top_p, presence_penalty, frequency_penalty, stop: stop.length > 0 ? stop : undefined }
  const schema = format?.type === 'json_schema' ? format.json_schema.schema : undefined
  const chat = {
    messages,
    temperature,
    // Model servers take 31 bits.
    seed: seed === undefined || (Number.isInteger(seed) && seed >= 0 && seed < 2 ** 31) ? seed : seedFor(seed),
    maxTokens: given.max_completion_tokens ?? given.max_tokens,
    format: format && format.type !== 'text' ? (schema ?? { type: 'object' }) : undefined,
    sampling: Object.fromEntries(Object.entries(sampling).filter(([, value]) => value !== undefined)),
  }
  return { chat, streams: given.stream ?? false, wantsUsage: given.stream_options?.include_usage ?? false }
}

function messageOf({ role, content = '', ...calls }: z.output<typeof message>, index: number): Message {
  const place = `messages[${index}]`
  if (role === 'tool' || role === 'function' || calls.tool_calls?.length || calls.function_call)
    throw unsupported(place, `${noTools}, and start a new conversation`)
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content
  const other = parts.findIndex(({ type }) => type !== 'text')
  if (other >= 0) throw unsupported(`${place}.content[${other}]`, 'reads text only. Remove the image, sound or file')
  return { role: role === 'developer' ? 'system' : role, content: parts.map(({ text }) => text).join('\n') }
}
