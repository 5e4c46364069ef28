import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import type { Outcome } from '../foundation/outcome.ts'
import { findCall, saveCall, type CallResult } from '../store/calls.ts'
import { announce, underWay, type Channel } from './channel.ts'
import type { TextRequest } from './providers/types.ts'
import type { Delivery } from './team.ts'
import { estimateTokens } from './tokens.ts'
import type { Reply, TextCall } from './types.ts'

interface ShapedCall extends TextCall {
  format?: object
}

async function identify(channel: Channel, call: ShapedCall): Promise<{ key: string; request: TextRequest }> {
  const { seed, temperature, maxTokens, format } = call
  // Ollama reads a negative seed as "random" and a negative limit as "endless".
  if (!(Number.isInteger(seed) && seed >= 0 && seed < 2 ** 31))
    throw new RangeError(`The seed ${seed} is out of range.`)
  if (!(Number.isInteger(maxTokens) && maxTokens > 0)) throw new RangeError(`maxTokens ${maxTokens} is out of range.`)
  const { digest, contextTokens } = await channel.identify(call.model)
  const messages = call.messages.map(({ role, content }) => ({ role, content }))
  const request = { messages, seed, temperature, maxTokens, contextTokens }
  // The schema goes in as text, because the order of its fields is the order in which the model writes them.
  const key = hashOf('generate', call.owner, digest, request, JSON.stringify(format ?? null), call.attempt ?? 0)
  return { key, request: { ...request, format } }
}

export async function generate(channel: Channel, call: ShapedCall): Promise<Outcome<Reply>> {
  const { key, request } = await identify(channel, call)
  for (;;) {
    channel.signal.throwIfAborted()
    const stored = findCall(channel.db, key)
    if (stored) {
      channel.counts.stored++
      return outcomeOf(stored, call)
    }
    const flight = underWay(channel, key)
    if (!flight) return outcomeOf(await announce(channel, [key], generateLive(channel, call, key, request)), call)
    await flight
  }
}

async function generateLive(
  channel: Channel,
  call: ShapedCall,
  key: string,
  request: TextRequest,
): Promise<CallResult> {
  const team = await channel.team(call.model)
  if (!team.generates)
    throw new InputError(`"${call.model}" only embeds text. Choose a chat model for "${call.purpose}".`)
  const prompt = request.messages.map(({ role, content }) => `${role}\n${content}\n`).join('')
  const promptTokens = estimateTokens(prompt)
  const delivery = await team.run({
    prompt,
    // Time to load a large model, then a slow processor's pace: 10 tokens a second read, and 1 written.
    deadlineSeconds: 300 + Math.min(promptTokens, request.contextTokens) / 10 + request.maxTokens,
    exchange: (model) => model.generate(request),
  })
  channel.counts.live++
  return saveCall(channel.db, {
    ...resultOf(delivery, request, promptTokens),
    key,
    owner: call.owner,
    purpose: call.purpose,
    kind: 'generate',
    model: call.model,
    digest: team.info.digest,
    server: delivery.server,
    serverVersion: delivery.serverVersion,
    seed: call.seed,
    attempt: call.attempt ?? 0,
    items: 1,
    request: delivery.request,
  })
}

function resultOf(
  { result, wallMilliseconds }: Delivery<Pick<Reply, 'text' | 'finish'>>,
  { contextTokens, maxTokens }: TextRequest,
  estimatedPromptTokens: number,
): CallResult {
  const answer = 'answer' in result ? result.answer : undefined
  const milliseconds = answer?.milliseconds ?? wallMilliseconds
  const record = {
    reply: answer?.text ?? null,
    finish: answer?.finish ?? null,
    promptTokens: answer?.promptTokens ?? estimatedPromptTokens,
    replyTokens: answer?.replyTokens ?? estimateTokens(answer?.text ?? ''),
    milliseconds,
    promptMilliseconds: answer?.promptMilliseconds ?? 0,
    replyMilliseconds: answer?.replyMilliseconds ?? milliseconds,
  }
  const overflow = (what: string): CallResult => ({
    ...record,
    cause: 'context-overflow',
    detail: `The window of ${contextTokens} tokens is too short for ${what}.`,
  })
  if ('overflow' in result) return overflow(`the prompt (${result.overflow})`)

  // A reply that meets the end of the window also finishes with "length"; and some servers have a longer window than ours.
  const used = (result.answer.promptTokens ?? 0) + record.replyTokens
  const isCut = record.finish === 'length' && record.replyTokens < maxTokens && used >= contextTokens - 1
  if (isCut || used > contextTokens + 1) return overflow(`the prompt's ${record.promptTokens} tokens and the reply`)
  if (!record.reply?.trim()) return { ...record, cause: 'empty-reply', detail: 'The model wrote nothing.' }
  return { ...record, cause: null, detail: null }
}

function outcomeOf({ cause, detail, reply, finish, ...usage }: CallResult, call: TextCall): Outcome<Reply> {
  if (cause) return { status: 'failed', cause, detail: detail! }
  const value = { text: reply!, finish: finish!, ...usage }
  call.onReply?.(value)
  return { status: 'ok', value }
}
