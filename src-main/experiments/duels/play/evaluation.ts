import { randomFor } from '../../../foundation/random.ts'
import { modelJudge, type ModelJudgeSettings } from '../../../judges/model.ts'
import { thinkingTokensOf, withThinking } from '../../../models/thinking.ts'
import type { Gateway } from '../../../models/types.ts'
import type { DuelsSpec } from '../spec.ts'
import type { Response } from './responses.ts'

export interface Evaluation {
  /** 1, 0.5 or 0. */
  win: number | null
  winCause: string | null
}

interface Evaluated extends Pick<ModelJudgeSettings, 'owner' | 'evidence'> {
  /** The trial's, from which the sides are drawn. */
  stream: string
  query: number
  text: string
  naive: Response
}

/** The spec's evaluator compares a returned response with the naive one. */
export async function evaluate(
  gateway: Gateway,
  { models, judging, feedback, thinking }: DuelsSpec,
  { owner, evidence, stream, query, text, naive }: Evaluated,
): Promise<Evaluation> {
  if (naive.text === null) return { win: null, winCause: `naive response: ${naive.cause}` }
  const goesFirst = randomFor(stream, 'evaluation', query)() < 0.5
  const [first, second] = goesFirst ? [text, naive.text] : [naive.text, text]
  const judge = modelJudge(withThinking(gateway, thinkingTokensOf(thinking, 'evaluator')), {
    owner,
    evidence,
    judging,
    model: models.evaluator!,
    purpose: 'evaluation',
    bothOrders: feedback.bothOrders,
  })
  const preference = await judge.compare({ round: 0, first, second })
  if (preference.choice === 'none') return { win: null, winCause: preference.cause }
  return {
    win: preference.choice === 'tie' ? 0.5 : Number((preference.choice === 'first') === goesFirst),
    winCause: null,
  }
}
