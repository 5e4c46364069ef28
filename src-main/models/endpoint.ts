// An assistant that the user runs behind an OpenAI-compatible API. Unlike a model, it may remember what it is sent. So no
// reply comes from the store, and no request that may have reached it is sent again.
import { setTimeout } from 'node:timers/promises'
import { z } from 'zod'
import { InputError, Interruption } from '../foundation/errors.ts'
import type { Outcome } from '../foundation/outcome.ts'
import { withDeadline } from './deadline.ts'
import { isLoopback } from './hosts.ts'
import {
  describeFault,
  isBadRequest,
  isInternalError,
  isLockedOut,
  isOverflow,
  Refusal,
  requestJson,
  withoutKey,
} from './http.ts'
import { completion, finishOf } from './providers/openai.ts'
import { withoutReasoning } from './reasoning.ts'
import { backoffMilliseconds, longestRetryAfterMilliseconds, tries } from './retries.ts'
import { isListed, readServerList, serverListFile } from './server-list.ts'
import type { Endpoint, EndpointAddress, EndpointReply } from './types.ts'

/** A request may or may not have arrived, so what the endpoint now remembers of that conversation is unknown. */
export class LostRequest extends Interruption {}

const deadlineSeconds = 900
const shortestKey = 8

/** Refuses at once an endpoint whose host is not listed, or whose key is missing. */
export function openEndpoint(
  labFolder: string,
  { endpoint: url, apiKeyVariable }: EndpointAddress,
  signal: AbortSignal,
  onAnswer: () => void,
): Endpoint {
  if (!isLoopback(url) && !isListed(readServerList(labFolder), url)) {
    throw new InputError(
      `${url} is on another machine. To send it the simulated users' text, list it under "endpoints" in ${serverListFile(labFolder)}, or allow it in the form.`,
    )
  }
  const apiKey = apiKeyVariable && process.env[apiKeyVariable]?.trim()
  if (apiKeyVariable && !apiKey)
    throw new InputError(`The key for ${url} comes from ${apiKeyVariable}. Set that variable.`)
  if (apiKey && /[^\x21-\x7e]/.test(apiKey))
    throw new InputError(`${apiKeyVariable} holds a space, or a character outside ASCII. Set it to the key alone.`)

  /** Only a 429 says that the request was not taken up. */
  async function post(body: object, headers: Record<string, string>): Promise<unknown> {
    for (let tried = 1; ; tried++) {
      try {
        return await withDeadline(deadlineSeconds, signal, (within) =>
          requestJson({ url, apiKey, headers, signal: within }, '/chat/completions', { ...body, stream: false }),
        )
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 429) || tried === tries) throw error
        const wait = Math.max(backoffMilliseconds(tried), error.retryAfterMilliseconds)
        await setTimeout(Math.min(wait, longestRetryAfterMilliseconds), undefined, { signal })
      }
    }
  }

  function failureOf(error: unknown): Outcome<never> {
    signal.throwIfAborted()
    const fault = `The endpoint ${url} ${describeFault(error)}.`
    if (isOverflow(error)) return { status: 'failed', cause: 'context-overflow', detail: fault }
    if (isBadRequest(error) || isInternalError(error)) return { status: 'failed', cause: 'refused', detail: fault }
    if (isLockedOut(error))
      throw new InputError(
        `${fault} ${apiKeyVariable ? `Check the key in ${apiKeyVariable}.` : 'Name the variable that holds its key under apiKeyVariable.'}`,
      )
    if (error instanceof Refusal && error.status < 500 && ![408, 429].includes(error.status))
      throw new InputError(`${fault} Check the model's name, and the address, which most servers end with /v1.`)
    if (error instanceof SyntaxError || error instanceof z.ZodError)
      throw new InputError(`${fault} It must answer as OpenAI's chat completions do, without streaming.`)
    throw new LostRequest(fault)
  }

  function replyOf(answer: unknown): Outcome<EndpointReply> {
    const [{ message, finish_reason: reason }] = completion.pick({ choices: true }).parse(answer).choices
    const said = withoutReasoning(message.content ?? '').trim()
    if (!said) return { status: 'failed', cause: 'empty-reply', detail: 'The endpoint sent no answer.' }
    // Servers that need no key are given stand-ins such as "none", which a reply may hold as words.
    const text = apiKey && apiKey.length >= shortestKey ? withoutKey(said, apiKey) : said
    return { status: 'ok', value: { text, finish: finishOf(reason) } }
  }

  return {
    async chat(body, headers) {
      const outcome = await post(body, headers).then(replyOf).catch(failureOf)
      onAnswer()
      return outcome
    },
  }
}
