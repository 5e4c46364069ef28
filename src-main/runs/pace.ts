import { randomUUID } from 'node:crypto'
import { median, range } from 'd3'
import { Interruption } from '../foundation/errors.ts'
import { prompt } from '../foundation/prompts.ts'
import { estimateTokens } from '../models/tokens.ts'
import type { Gateway, Workload } from '../models/types.ts'

/** Seconds for each. A prompt token is one of `estimateTokens`, as in a workload. */
export interface Pace {
  promptToken: number
  replyToken: number
}

const repeats = 3
const mostPromptTokens = 2000

/** Times a few calls at the run's typical prompt length, with text that neither store nor server has seen. */
export async function measurePace(
  gateway: Gateway,
  { model, kind, promptTokens }: Pick<Workload, 'model' | 'kind' | 'promptTokens'>,
): Promise<Pace> {
  const call = { owner: 'pilot', purpose: 'pilot', model }
  const textOf = (tokens: number): string => {
    const sentence = prompt('plan/filler')
    return prompt('plan/pilot', {
      nonce: randomUUID().slice(0, 8),
      filler: `${sentence} `.repeat(tokens / estimateTokens(sentence)),
    })
  }

  async function embedding(tokens: number): Promise<Pace> {
    const texts = range(4).map(() => textOf(tokens))
    const start = performance.now()
    await gateway.embed({ ...call, texts })
    return { promptToken: (performance.now() - start) / 1000 / estimateTokens(texts.join('')), replyToken: 0 }
  }

  async function generation(tokens: number): Promise<Pace> {
    const content = textOf(tokens)
    const outcome = await gateway.generate({
      ...call,
      messages: [{ role: 'user', content }],
      seed: 1,
      temperature: 0.7,
      maxTokens: 64,
    })
    if (outcome.status === 'failed')
      throw new Interruption(
        `The pilot call to ${model} failed (${outcome.detail}). Plan without a pilot, or try again.`,
      )
    const { milliseconds, promptMilliseconds, replyMilliseconds, replyTokens } = outcome.value
    // Sampling and streaming fall outside the server's own reply time, and grow with the reply.
    const replying = Math.max(replyMilliseconds, milliseconds - promptMilliseconds)
    return {
      promptToken: promptMilliseconds / 1000 / estimateTokens(content),
      replyToken: replying / 1000 / (replyTokens || 1),
    }
  }

  const measure = kind === 'embed' ? embedding : generation
  const { contextTokens } = await gateway.describe(model)
  // The first call loads the model.
  await measure(0)
  const paces: Pace[] = []
  for (let repeat = 0; repeat < repeats; repeat++)
    paces.push(await measure(Math.min(promptTokens, mostPromptTokens, contextTokens / 2)))
  return {
    promptToken: median(paces, (pace) => pace.promptToken)!,
    replyToken: median(paces, (pace) => pace.replyToken)!,
  }
}
