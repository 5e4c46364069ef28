import { z } from 'zod'
import { hashOf } from '../../foundation/hash.ts'
import { Refusal, requestJson, requestLines, requestOptionalJson, streamedJson, type Connection } from '../http.ts'
import type { Reply } from '../types.ts'
import { explained, firstTokens, topTokens } from './first-tokens.ts'
import type { Provider, ServedModel } from './types.ts'

// Beyond the OpenAI protocol, `root` and `max_model_len` come from vLLM; `meta`, /props and `timings` from llama.cpp.
const models = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      root: z.string().nullish(),
      max_model_len: z.int().nullish(),
      meta: z.object({ size: z.number(), n_params: z.number(), n_vocab: z.number() }).partial().nullish(),
    }),
  ),
})

const props = z.object({ build_info: z.string(), default_generation_settings: z.object({ n_ctx: z.int().positive() }) })

const usage = z.object({ prompt_tokens: z.int(), completion_tokens: z.int() }).partial().nullish()

const text = z.string().nullish()

/** Parts of other types, such as a model's thinking or an image, are no part of the reply. */
const textParts = z
  .array(z.object({ type: z.string(), text }))
  .transform((parts) => parts.map((part) => (/^(output_)?text$/.test(part.type) ? part.text : '')).join(''))

export const completion = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({ content: text.or(textParts), reasoning_content: text, reasoning: text }),
        finish_reason: text,
        logprobs: z.object({ content: firstTokens }).nullish(),
      }),
    )
    .min(1),
  usage,
  timings: z.object({ prompt_ms: z.number(), predicted_ms: z.number() }).nullish(),
})

const chunk = z.object({
  choices: z.array(z.object({ delta: z.object({ content: text }).nullish(), finish_reason: text })).nullish(),
  usage,
})

const embedded = z.object({ data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()) })), usage })

export const openai: Provider = {
  title: 'OpenAI-compatible (llama.cpp, vLLM, LM Studio)',
  parallel: 4,
  isSameName: (a, b) => a === b,
  // The protocol has no digest of the weights, so the nearest thing is what the server calls them. `meta` cannot
  // count, since llama.cpp's router gives it only while the model is loaded.
  list: async (connection) =>
    (await served(connection)).map(({ id, root, meta }) => ({
      name: id,
      digest: `openai-${hashOf(id, root ?? null, null)}`,
      formerDigest: `openai-${hashOf(id, root ?? null, meta ?? null)}`,
      bytes: meta?.size ?? null,
      cloud: /[:-]cloud$/i.test(id),
    })),
  version,
  open,
}

/** Users give the address with or without /v1. */
function atRoot(connection: Connection): Connection {
  return { ...connection, url: connection.url.replace(/\/v1$/, '') }
}

/** Servers add reasons of their own, such as "eos", or give none. A reply that the server ended counts as cut. */
export function finishOf(reason: string | null | undefined): Reply['finish'] {
  if (reason === 'repetition') return reason
  return /length|max_tokens|abort|content_filter/i.test(reason ?? '') ? 'length' : 'stop'
}

/** A stream of server-sent events, as the one answer that they add up to. */
async function joined(
  lines: AsyncIterable<string>,
  onText: (piece: string) => void,
): Promise<z.input<typeof completion>> {
  const choice = { message: { content: '' }, finish_reason: undefined as string | undefined }
  let counted: z.output<typeof usage>
  for await (const line of lines) {
    const data = /^data: ?(.*)/s.exec(line)?.[1].trim()
    if (data === '[DONE]') choice.finish_reason ??= 'stop'
    if (!data || data === '[DONE]') continue
    const event = chunk.parse(streamedJson(data))
    const piece = event.choices?.[0]?.delta?.content ?? ''
    choice.message.content += piece
    choice.finish_reason ??= event.choices?.[0]?.finish_reason ?? undefined
    counted = event.usage ?? counted
    if (piece) onText(piece)
  }
  if (!choice.finish_reason) throw new Error('ended its stream early')
  return { choices: [choice], usage: counted }
}

async function served(connection: Connection): Promise<z.output<typeof models>['data']> {
  return models.parse(await requestJson(atRoot(connection), '/v1/models')).data
}

async function version(connection: Connection): Promise<string> {
  const llamaCpp = props.safeParse(await requestOptionalJson(atRoot(connection), '/props')).data
  if (llamaCpp) return llamaCpp.build_info
  const vllm = z
    .object({ version: z.string() })
    .safeParse(await requestOptionalJson(atRoot(connection), '/version')).data
  return vllm?.version ?? 'unknown'
}

async function open(connection: Connection, model: string): Promise<ServedModel> {
  const root = atRoot(connection)
  const entry = (await served(connection)).find(({ id }) => id === model)
  const llamaCpp = props.safeParse(await requestOptionalJson(root, '/props')).data
  const probe = await requestOptionalJson(root, '/v1/embeddings', { model, input: ['probe'] })
  // LM Studio turns thinking off by this field alone, and older servers refuse its value.
  let effort: 'none' | undefined = 'none'
  return {
    serverVersion: await version(connection),
    longestContext: llamaCpp?.default_generation_settings.n_ctx ?? entry?.max_model_len ?? null,
    generates: true,
    embeds: embedded.safeParse(probe).success,
    generate({
      messages,
      seed,
      temperature,
      maxTokens,
      format,
      firstTokens: withTokens,
      think = false,
      sampling,
      onText,
    }) {
      const body = {
        model,
        messages,
        stream: onText !== undefined,
        ...(onText && { stream_options: { include_usage: true } }),
        seed,
        temperature,
        max_tokens: maxTokens,
        top_k: 40,
        top_p: 0.95,
        min_p: 0,
        repeat_penalty: 1,
        repetition_penalty: 1,
        presence_penalty: 0,
        frequency_penalty: 0,
        ...sampling,
        chat_template_kwargs: { enable_thinking: think },
        reasoning_effort: think ? undefined : effort,
        ...(withTokens && { logprobs: true, top_logprobs: topTokens }),
        response_format: format && { type: 'json_schema', json_schema: { name: 'reply', schema: format } },
      }
      return {
        body,
        async send(connection) {
          const sending = [atRoot(connection), '/v1/chat/completions', body] as const
          const post = (): Promise<unknown> =>
            onText ? joined(requestLines(...sending), onText) : requestJson(...sending)
          const sent = await post().catch((error: unknown) => {
            if (!(body.reasoning_effort && error instanceof Refusal && /reasoning.?effort/i.test(error.message)))
              throw explained(error, connection.url, model)
            body.reasoning_effort = effort = undefined
            return post()
          })
          const answer = completion.parse(sent)
          const [{ message, finish_reason: reason, logprobs }] = answer.choices
          return {
            text: message.content ?? '',
            firstTokens: logprobs?.content,
            reasoned: Boolean(message.reasoning_content ?? message.reasoning),
            finish: finishOf(reason),
            promptTokens: answer.usage?.prompt_tokens,
            replyTokens: answer.usage?.completion_tokens,
            promptMilliseconds: answer.timings?.prompt_ms,
            replyMilliseconds: answer.timings?.predicted_ms,
          }
        },
      }
    },
    embed({ texts }) {
      const body = { model, input: texts, encoding_format: 'float' }
      return {
        body,
        async send(connection) {
          const answer = embedded.parse(await requestJson(atRoot(connection), '/v1/embeddings', body))
          const vectors = answer.data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding)
          return { vectors, promptTokens: answer.usage?.prompt_tokens }
        },
      }
    },
  }
}
