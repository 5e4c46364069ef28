import { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import { tuning } from '../deadline.ts'
import { Refusal, requestJson, requestLines, streamedJson, type Connection } from '../http.ts'
import {
  canonicalName,
  familyOf,
  hasCloudName,
  isAtLeast,
  isCloudOff,
  ollamaClient,
  ollamaVersion,
} from '../ollama/client.ts'
import type { Message } from '../types.ts'
import { explained, firstTokens, topTokens } from './first-tokens.ts'
import type { ListedModel, Provider, ServedModel, TextRequest } from './types.ts'

/** Older servers ignore `truncate: false`, and drop the beginning of a long prompt. */
const oldestVersion = '0.12.6'

/** The first version that runs each family of models. */
const familyVersions = new Map([['gemma4', '0.20.0']])

const tags = z.object({
  models: z.array(
    z.object({ name: z.string(), digest: z.string(), size: z.number().optional(), remote_host: z.string().optional() }),
  ),
})

const shown = z.object({
  capabilities: z.array(z.string()).default([]),
  model_info: z.record(z.string(), z.unknown()).default({}),
})

const duration = z
  .number()
  .transform((nanoseconds) => nanoseconds / 1e6)
  .optional()

const usage = z.object({
  prompt_eval_count: z.int().optional(),
  eval_count: z.int().optional(),
  total_duration: duration,
  prompt_eval_duration: duration,
  eval_duration: duration,
})

const ending = usage.extend({ done: z.boolean(), done_reason: z.string().optional(), logprobs: firstTokens })
const generated = z.union([
  ending.extend({ response: z.string(), thinking: z.string().optional() }),
  ending.extend({ message: z.object({ content: z.string(), thinking: z.string().optional() }) }),
])
const embedded = usage.extend({ embeddings: z.array(z.array(z.number())) })

export const ollama: Provider = {
  title: 'Ollama',
  parallel: 1,
  isSameName: (a, b) => canonicalName(a) === canonicalName(b),
  version,
  list,
  open,
}

async function list(connection: Connection): Promise<ListedModel[]> {
  return tags.parse(await ollamaClient(connection).list()).models.map((model) => ({
    name: model.name.replace(/:latest$/, ''),
    digest: model.digest,
    bytes: model.size ?? null,
    cloud: Boolean(model.remote_host) || hasCloudName(model.name),
  }))
}

async function version(connection: Connection): Promise<string> {
  const serverVersion = await ollamaVersion(connection)
  if (!isAtLeast(serverVersion, oldestVersion)) {
    throw new InputError(
      `Ollama at ${connection.url} is version ${serverVersion}, which cuts long prompts silently. Update it to ${oldestVersion} or later.`,
    )
  }
  return serverVersion
}

/** Older servers fail on such a model with words that name neither the cause nor the remedy. */
export function requireVersionFor(name: string, family: string, serverVersion: string): void {
  const needed = familyVersions.get(family)
  if (needed && !isAtLeast(serverVersion, needed))
    throw new InputError(`"${name}" needs Ollama ${needed} or later, and this is ${serverVersion}. Update Ollama.`)
}

async function open(connection: Connection, name: string): Promise<ServedModel> {
  const serverVersion = await version(connection)
  const { capabilities, model_info: info } = shown.parse(await ollamaClient(connection).show({ model: name }))
  const architecture = String(info['general.architecture'])
  for (const family of [architecture, familyOf(name)]) requireVersionFor(name, family, serverVersion)
  const trained = info[`${architecture}.context_length`]
  // Until 0.31.2 the output parsers of thinking models can drop the schema on /api/chat; /api/generate keeps it.
  const dropsSchema = capabilities.includes('thinking') && !isAtLeast(serverVersion, '0.31.2')
  // With ":local" the server itself refuses the name, should it come to stand for a cloud model.
  const mayForward = isAtLeast(serverVersion, '0.24.0') && (await isCloudOff(connection)) === false
  const model = mayForward ? `${name}:local` : name
  return {
    serverVersion,
    longestContext: typeof trained === 'number' ? trained : null,
    generates: capabilities.includes('completion'),
    embeds: capabilities.includes('embedding'),
    repacks: isAtLeast(serverVersion, '0.40.0'),
    generate(request) {
      if (request.think && !capabilities.includes('thinking'))
        throw new InputError(`Ollama says that "${name}" cannot think. Turn "thinking" off, or choose another model.`)
      return generate(model, request, dropsSchema)
    },
    embed({ texts, contextTokens }) {
      // An encoder reads a text in one batch, which must therefore be as long as the window.
      const options = { num_ctx: contextTokens, num_batch: contextTokens, ...threads() }
      const body = { model, input: texts, truncate: false, options }
      return {
        body,
        async send(connection) {
          const answer = embedded.parse(await ollamaClient(connection).embed(body))
          return {
            vectors: answer.embeddings,
            promptTokens: answer.prompt_eval_count,
            milliseconds: answer.total_duration,
          }
        },
      }
    },
  }
}

function generate(model: string, request: TextRequest, dropsSchema: boolean): ReturnType<ServedModel['generate']> {
  const { messages, format, think = false, onText } = request
  const system = messages[0]?.role === 'system' ? messages[0].content : undefined
  const turns = messages.slice(system === undefined ? 0 : 1)
  const isOneQuestion = turns.length === 1 && turns[0].role === 'user'
  // Only /api/chat holds the schema back until the thinking is over.
  const asPrompt = format !== undefined && !think && (isOneQuestion || dropsSchema)
  const body = {
    model,
    ...(asPrompt ? { system, prompt: isOneQuestion ? turns[0].content : transcript(turns) } : { messages }),
    format,
    ...(request.firstTokens && { logprobs: true, top_logprobs: topTokens }),
    stream: onText !== undefined,
    think,
    truncate: false,
    shift: false,
    // Defaults differ among versions and models, so every sampler is set, but typical_p, which 0.34.1 to 0.34.4
    // refuse. Only temperature and top-k/p act.
    options: {
      num_ctx: request.contextTokens,
      num_predict: request.maxTokens,
      seed: request.seed,
      temperature: request.temperature,
      top_k: 40,
      top_p: 0.95,
      min_p: 0,
      repeat_penalty: 1,
      repeat_last_n: 64,
      presence_penalty: 0,
      frequency_penalty: 0,
      ...request.sampling,
      ...threads(),
    },
  }
  return {
    body,
    async send(connection) {
      try {
        const route = asPrompt ? '/api/generate' : '/api/chat'
        const answer = onText
          ? await joined(requestLines(connection, route, body), onText)
          : generated.parse(await requestJson(connection, route, body))
        return {
          text: textOf(answer),
          firstTokens: answer.logprobs,
          reasoned: Boolean('response' in answer ? answer.thinking : answer.message.thinking),
          finish: !answer.done ? 'repetition' : answer.done_reason === 'length' ? 'length' : 'stop',
          promptTokens: answer.prompt_eval_count,
          replyTokens: answer.eval_count,
          milliseconds: answer.total_duration,
          promptMilliseconds: answer.prompt_eval_duration,
          replyMilliseconds: answer.eval_duration,
        }
      } catch (error) {
        if (error instanceof Refusal && /repeat limit/.test(error.message)) return { text: '', finish: 'repetition' }
        throw explained(error, connection.url, model)
      }
    },
  }
}

type Generated = z.output<typeof generated>

function textOf(answer: Generated): string {
  return 'response' in answer ? answer.response : answer.message.content
}

/** A stream's last piece, which says how it ended, with the text of them all. */
async function joined(lines: AsyncIterable<string>, onText: (piece: string) => void): Promise<Generated> {
  let [last, response]: [unknown, string] = [undefined, '']
  for await (const line of lines) {
    const piece = textOf(generated.parse((last = streamedJson(line))))
    response += piece
    if (piece) onText(piece)
  }
  return { ...ending.parse(last), response }
}

function transcript(turns: Message[]): string {
  return turns.map(({ role, content }) => `${role}: ${content}`).join('\n\n')
}

function threads(): { num_thread?: number } {
  const count = tuning('PERSONA_LAB_THREADS')
  return count ? { num_thread: Math.ceil(count) } : {}
}
