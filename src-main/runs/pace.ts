import { randomUUID } from 'node:crypto'
import { median, range } from 'd3'
import { z } from 'zod'
import { Interruption } from '../foundation/errors.ts'
import { prompt } from '../foundation/prompts.ts'
import { estimateTokens } from '../models/tokens.ts'
import type { Gateway, Reply, Workload } from '../models/types.ts'

/** Seconds for each. A prompt token is one of `estimateTokens`, as in a workload. */
export interface Pace {
  /** What a call takes however short it is, with its reply's first token. It is most of a call that is answered with one. */
  call: number
  promptToken: number
  replyToken: number
  /** A token of a reply that the server holds to a schema. */
  structuredToken: number
}

const repeats = 3
const mostPromptTokens = 2000
const sentence = z.string().meta({ maxLength: 60 })
const story = z.object({ beginning: sentence, end: sentence, isTrue: z.boolean() })

/** Times a few calls at the run's typical prompt length, with text that neither store nor server has seen. */
export async function measurePace(
  gateway: Gateway,
  { model, kind, promptTokens, structured }: Pick<Workload, 'model' | 'kind' | 'promptTokens' | 'structured'>,
): Promise<Pace> {
  const call = { owner: 'pilot', purpose: 'pilot', model }
  const textOf = (tokens: number): string => {
    const filler = prompt('plan/filler')
    return prompt('plan/pilot', {
      nonce: randomUUID().slice(0, 8),
      filler: `${filler} `.repeat(tokens / estimateTokens(filler)),
    })
  }

  async function embedding(tokens: number): Promise<Pace> {
    const texts = range(4).map(() => textOf(tokens))
    const start = performance.now()
    await gateway.embed({ ...call, texts })
    return {
      call: 0,
      promptToken: (performance.now() - start) / 1000 / estimateTokens(texts.join('')),
      replyToken: 0,
      structuredToken: 0,
    }
  }

  async function timed(content: string, maxTokens: number): Promise<Reply & { seconds: number }> {
    const start = performance.now()
    const outcome = await gateway.generate({
      ...call,
      messages: [{ role: 'user', content }],
      seed: 1,
      temperature: 0.7,
      maxTokens,
    })
    if (outcome.status === 'failed')
      throw new Interruption(
        `The pilot call to ${model} failed (${outcome.detail}). Plan without a pilot, or try again.`,
      )
    return { ...outcome.value, seconds: (performance.now() - start) / 1000 }
  }

  async function generation(tokens: number): Promise<Pace> {
    const [long, short] = [textOf(tokens), textOf(0)]
    const { milliseconds, promptMilliseconds, replyMilliseconds, replyTokens } = await timed(long, 64)
    const promptToken = promptMilliseconds / 1000 / estimateTokens(long)
    // A few tokens, because a reply of one may be only a space, which counts as a failure.
    const brief = await timed(short, 3)
    // Sampling and streaming fall outside the server's own reply time, and grow with the reply.
    const replying = Math.max(replyMilliseconds, milliseconds - promptMilliseconds)
    const replyToken = replying / 1000 / (replyTokens || 1)
    const rest = estimateTokens(short) * promptToken + (brief.replyTokens - 1) * replyToken
    const structuredToken = Math.max(replyToken, structured ? await underSchema() : 0)
    return { call: Math.max(0, brief.seconds - rest), promptToken, replyToken, structuredToken }
  }

  /** Whether the reply is valid does not matter. */
  async function underSchema(): Promise<number> {
    let seconds = 0
    const onReply = ({ milliseconds, promptMilliseconds, replyTokens }: Reply): void => {
      seconds = (milliseconds - promptMilliseconds) / 1000 / (replyTokens || 1)
    }
    const messages = [{ role: 'user' as const, content: textOf(0) }]
    await gateway.structured({ ...call, messages, seed: 1, temperature: 0.7, maxTokens: 128, onReply }, story)
    return seconds
  }

  const measure = kind === 'embed' ? embedding : generation
  const { contextTokens } = await gateway.describe(model)
  // The first call loads the model.
  await measure(0)
  const paces: Pace[] = []
  for (let repeat = 0; repeat < repeats; repeat++)
    paces.push(await measure(Math.min(promptTokens, mostPromptTokens, contextTokens / 2)))
  return {
    call: median(paces, (pace) => pace.call)!,
    promptToken: median(paces, (pace) => pace.promptToken)!,
    replyToken: median(paces, (pace) => pace.replyToken)!,
    structuredToken: median(paces, (pace) => pace.structuredToken)!,
  }
}
