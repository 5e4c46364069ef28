import { InputError, Interruption } from '../foundation/errors.ts'
import type { Outcome } from '../foundation/outcome.ts'
import type { Channel } from './channel.ts'
import { describeFault } from './http.ts'
import type { Delivery } from './load-balancer.ts'
import type { Completion } from './providers/types.ts'
import { afterReasoning, withoutReasoning } from './reasoning.ts'
import { estimateTokens, harmlessText } from './tokens.ts'
import type { ChatCall, ChatReply } from './types.ts'

/** The estimate of a prompt's tokens is never this many times too high. */
const hopeless = 4
/** Asked for even if the estimate leaves no room, since only the server can count. */
const leastRoom = 256

export async function chat(channel: Channel, call: ChatCall): Promise<Outcome<ChatReply>> {
  const { model, messages, seed, temperature, format, sampling } = call
  const balancer = await channel.balancer(model)
  if (!balancer.generates) throw new InputError(`"${model}" only embeds text. Choose a chat model.`)
  const { contextTokens } = balancer.info
  const prompt = messages.map(({ role, content }) => `${role}\n${content}\n`).join('')
  const promptTokens = estimateTokens(prompt)
  const overflow = {
    status: 'failed',
    cause: 'context-overflow',
    detail: `The conversation does not fit in the context window of ${contextTokens} tokens.`,
  } as const
  if (promptTokens > hopeless * contextTokens) return overflow
  // Clients ask for more than any local window holds, and some servers refuse that.
  const maxTokens = Math.min(call.maxTokens, Math.max(contextTokens - promptTokens, leastRoom))
  const request = { messages, seed, temperature, maxTokens, contextTokens, format, sampling }

  let passedOn = ''
  const passOn = (piece: string): void => {
    passedOn += piece
    call.onText?.(piece)
  }
  // Settled from inside the exchange, because the load balancer must neither repeat a reply that has begun, nor blame
  // the server for a caller who has left.
  const { promise, resolve, reject } = Promise.withResolvers<Delivery<Completion>['result']>()
  const signal = call.signal ?? channel.signal
  const leave = (): void => reject(signal.reason)
  let isOver = false
  signal.throwIfAborted()
  signal.addEventListener('abort', leave)
  balancer
    .run<object>({
      prompt,
      deadlineSeconds: 300 + Math.min(promptTokens, contextTokens) / 10 + maxTokens,
      probe: (served) =>
        served.generate({
          messages: [{ role: 'user', content: harmlessText }],
          seed,
          temperature,
          contextTokens,
          maxTokens: 1,
        }),
      exchange(served, server) {
        const { body, send } = served.generate({ ...request, onText: afterReasoning(passOn) })
        return {
          body,
          async send(connection) {
            if (isOver) return {}
            try {
              resolve({ answer: await send({ ...connection, signal: AbortSignal.any([signal, connection.signal!]) }) })
            } catch (error) {
              if (passedOn === '' && !signal.aborted) throw error
              reject(new Interruption(`${server.name} ${describeFault(error)} in the middle of the reply.`))
            }
            isOver = true
            return {}
          },
        }
      },
    })
    .then(({ result }) => 'answer' in result || resolve(result), reject)
  const result = await promise.finally(() => signal.removeEventListener('abort', leave))

  channel.counts.live++
  if ('overflow' in result) return overflow
  if ('refused' in result) return { status: 'failed', cause: 'refused', detail: result.refused }
  const { answer } = result
  // What was held back because it might have become a <think> tag.
  if (passedOn === '' && withoutReasoning(answer.text)) passOn(withoutReasoning(answer.text))
  const value = {
    text: passedOn,
    finish: answer.finish,
    promptTokens: answer.promptTokens ?? promptTokens,
    replyTokens: answer.replyTokens ?? estimateTokens(answer.text),
  }
  return { status: 'ok', value }
}
