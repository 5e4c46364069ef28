import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import type { Outcome } from '../foundation/outcome.ts'
import { findCall, saveCall, type CallResult } from '../store/calls.ts'
import { announce, underWay, type Channel } from './channel.ts'
import type { Completion, TextRequest } from './providers/types.ts'
import type { Delivery } from './load-balancer.ts'
import { noProbabilities } from './providers/first-tokens.ts'
import { withoutReasoning } from './reasoning.ts'
import { estimateTokens, harmlessText, shortfallOf } from './tokens.ts'
import type { Reply, TextCall } from './types.ts'

type ShapedCall = TextCall & Pick<TextRequest, 'format' | 'firstTokens'>

const oneToken = { seed: 0, temperature: 0, maxTokens: 1 }
const onlyReasoning = 'The model wrote reasoning and no answer. Turn its thinking off, or allow it more tokens.'

async function identify(channel: Channel, call: ShapedCall): Promise<{ key: string; request: TextRequest }> {
  const { seed, temperature, maxTokens, format, firstTokens, thinkingTokens } = call
  // Ollama reads a negative seed as "random" and a negative limit as "endless".
  if (!(Number.isInteger(seed) && seed >= 0 && seed < 2 ** 31))
    throw new RangeError(`The seed ${seed} is out of range.`)
  if (!(Number.isInteger(maxTokens) && maxTokens > 0)) throw new RangeError(`maxTokens ${maxTokens} is out of range.`)
  const { digest, contextTokens } = await channel.identify(call.model)
  const messages = call.messages.map(({ role, content }) => ({ role, content }))
  const request = {
    messages,
    seed,
    temperature,
    maxTokens,
    contextTokens,
    ...(firstTokens && { firstTokens }),
    ...(thinkingTokens && { maxTokens: maxTokens + thinkingTokens, think: true as const }),
  }
  // The schema goes in as text, because the order of its fields is the order in which the model writes them.
  const key = hashOf('generate', call.owner, digest, request, JSON.stringify(format ?? null), call.attempt ?? 0)
  return { key, request: { ...request, format } }
}

export async function generate(channel: Channel, call: ShapedCall): Promise<Outcome<Reply>> {
  const { key, request } = await identify(channel, call)
  channel.onUse([key])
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
  const balancer = await channel.balancer(call.model)
  if (!balancer.generates)
    throw new InputError(`"${call.model}" only embeds text. Choose a chat model for "${call.purpose}".`)
  const prompt = request.messages.map(({ role, content }) => `${role}\n${content}\n`).join('')
  const promptTokens = estimateTokens(prompt)
  const delivery = await balancer.run({
    prompt,
    // Time to load a large model, then a slow processor's pace: 10 tokens a second read, and 1 written.
    deadlineSeconds: 300 + Math.min(promptTokens, request.contextTokens) / 10 + request.maxTokens,
    probe: (model) => model.generate({ ...request, messages: [{ role: 'user', content: harmlessText }], maxTokens: 1 }),
    exchange(model, server) {
      const exchange = model.generate(request)
      const other = server.slots > 1 && server.provider === 'ollama' ? call.otherRole?.() : undefined
      if (!other) return exchange
      const reading = model.generate({ messages: other, contextTokens: request.contextTokens, ...oneToken })
      return {
        body: exchange.body,
        async send(connection) {
          // Its reply is of no use, and its failure will be met by that role's own next call.
          const [own] = await Promise.allSettled([exchange.send(connection), reading.send(connection)])
          if (own.status === 'rejected') throw own.reason
          return own.value
        },
      }
    },
  })
  if (request.firstTokens && 'answer' in delivery.result)
    requireProbabilities(call.model, delivery, delivery.result.answer)
  channel.counts.live++
  return saveCall(channel.db, {
    ...resultOf(delivery, request, promptTokens),
    key,
    owner: call.owner,
    purpose: call.purpose,
    kind: 'generate',
    model: call.model,
    digest: balancer.info.digest,
    ...delivery.sent,
    seed: call.seed,
    attempt: call.attempt ?? 0,
    items: 1,
  })
}

/** Thrown, and so never stored. A model that ends its reply at once has no first token, and that is its own failure. */
function requireProbabilities(model: string, { sent }: Delivery<Completion>, answer: Completion): void {
  if (answer.firstTokens?.length || (answer.finish === 'stop' && answer.text === '')) return
  throw noProbabilities(sent.server, model, 'sent none')
}

function resultOf(
  { result, wallMilliseconds }: Delivery<Completion>,
  { messages, contextTokens, maxTokens, firstTokens }: TextRequest,
  estimatedPromptTokens: number,
): CallResult {
  const answer = 'answer' in result ? result.answer : undefined
  const milliseconds = answer?.milliseconds ?? wallMilliseconds
  const record = {
    reply: !answer ? null : firstTokens ? JSON.stringify(answer.firstTokens ?? []) : answer.text,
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
  if ('refused' in result) return { ...record, cause: 'refused', detail: result.refused }
  const shortfall = shortfallOf(messages.map(({ content }) => content).join('\n'), result.answer.promptTokens)
  if (shortfall) return { ...record, cause: 'context-overflow', detail: shortfall }

  // A reply that meets the end of the window also finishes with "length"; and some servers have a longer window than ours.
  const used = (result.answer.promptTokens ?? 0) + record.replyTokens
  const isCut = record.finish === 'length' && record.replyTokens < maxTokens && used >= contextTokens - 1
  if (isCut || used > contextTokens + 1) return overflow(`the prompt's ${record.promptTokens} tokens and the reply`)
  if (!record.reply?.trim())
    return { ...record, cause: 'empty-reply', detail: answer?.reasoned ? onlyReasoning : 'The model wrote nothing.' }
  return { ...record, cause: null, detail: null }
}

/** The store keeps a reply as it came, and its reasoning is left out here, so that no caller sees any. */
function outcomeOf({ cause, detail, reply, finish, ...usage }: CallResult, call: ShapedCall): Outcome<Reply> {
  if (cause) return { status: 'failed', cause, detail: detail! }
  const text = call.firstTokens ? reply! : withoutReasoning(reply!)
  if (!text.trim()) return { status: 'failed', cause: 'empty-reply', detail: onlyReasoning }
  const value = { text, finish: finish!, ...usage }
  call.onReply?.(value)
  return { status: 'ok', value }
}
