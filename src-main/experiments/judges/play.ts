import { z } from 'zod'
import type { Exhibit } from '../../figures/types.ts'
import { duelSides, judgeDuelPair } from '../../judges/check.ts'
import { dialogueQuestion, scoreDialogue } from '../../judges/dialogue.ts'
import { duelQuestion } from '../../judges/model.ts'
import type { Judgement } from '../../judges/reason.ts'
import { metrics } from '../likebench/cohort/types.ts'
import { dialogueOfPair, exhibitOf, naCasesOf, scorePair, verdictOn } from '../likebench/judge/labelled-pairs.ts'
import { questionsFor } from '../likebench/judge/probabilities.ts'
import { likebenchSpec } from '../likebench/spec.ts'
import type { Gateway, Reply } from '../../models/types.ts'
import type { Item } from './items.ts'
import type { JudgesSpec } from './spec.ts'

const two = z.tuple([z.number(), z.number()]).readonly()

/** As it is stored, and so as an imported file may have it. */
export const itemResult = z.object({
  milliseconds: z.number(),
  pair: z
    .object({
      better: z.number(),
      verdict: z.number().nullable(),
      chance: z.number().optional(),
      orders: two.optional(),
      lengths: two,
    })
    .optional(),
  na: z.array(z.object({ metric: z.enum(metrics), due: z.boolean(), given: z.boolean() })).optional(),
  dialogue: z.object({ rating: z.number(), score: z.number().nullable() }).optional(),
})

export type ItemResult = z.output<typeof itemResult>

/** With, for each judged text, what a reason for it would explain. */
export interface ItemExhibit extends Exhibit {
  judgements?: (Judgement | null)[]
}

interface Judged {
  result: Omit<ItemResult, 'milliseconds'>
  exhibit: ItemExhibit
}

/** LikeBench's judge works here as it does in a run that leaves its settings alone. */
export const likebenchDefaults = likebenchSpec.parse({ kind: 'likebench', assistants: ['any'] })

const evidenceLabels = { profile: 'Person', preference: 'Stated preference', input: 'Request', reference: 'Reference' }

export async function judgeItem(
  gateway: Gateway,
  settings: { owner: string; model: string; judging: JudgesSpec['judging'] },
  item: Item,
): Promise<{ result: ItemResult; exhibit: ItemExhibit }> {
  let milliseconds = 0
  const call = {
    ...settings,
    purpose: 'judge check',
    onReply: (reply: Reply) => void (milliseconds += reply.milliseconds),
  }

  async function judge(): Promise<Judged> {
    if (item.kind === 'dialogue') {
      const outcome = await scoreDialogue(gateway, call, item.transcript)
      const score = outcome.status === 'ok' ? outcome.value : null
      const given = outcome.status === 'ok' ? `Scored ${outcome.value.toFixed(2)} of 5.` : `Failed. ${outcome.detail}`
      const verdict = `${given} The file's mean rating is ${item.rating.toFixed(2)}.`
      const judgements = [
        score === null ? null : { question: dialogueQuestion(item.transcript), answer: score.toFixed(0) },
      ]
      return {
        result: { dialogue: { rating: item.rating, score } },
        exhibit: {
          title: 'Dialogue',
          context: [],
          judged: [{ label: 'Dialogue', text: item.transcript, verdict }],
          judgements,
        },
      }
    }
    const { better } = item
    const labels = [0, 1].map((side) => (side === better ? 'Labelled better' : 'Labelled worse'))
    if (item.kind === 'duel') {
      const pair = await judgeDuelPair(gateway, { ...call, evidence: item.evidence }, item.texts)
      const context = Object.entries(evidenceLabels).flatMap(([key, label]) => {
        const text = item.evidence[key as keyof typeof evidenceLabels]
        return text ? [{ label, text }] : []
      })
      const question = duelQuestion(item.evidence, ...item.texts)
      const judgements = [
        pair.verdict === 1 ? { question, answer: 'A' } : null,
        pair.verdict === 0 ? { question, answer: 'B' } : null,
      ]
      const exhibit = { title: 'Pair', context, judged: duelSides(pair, item.texts, labels), judgements }
      return { result: { pair: { ...pair, better } }, exhibit }
    }
    const { pair } = item
    const scorings = await scorePair(
      gateway,
      { ...likebenchDefaults, ...call, temperature: likebenchDefaults.temperature.judge },
      pair,
    )
    const judgements = scorings.map((scoring, side) => {
      const dialogue = dialogueOfPair(pair, side)
      const question = questionsFor(pair.profile)
        .rate({ session: 1, turn: 1 }, dialogue, pair.metric)
        .messages(dialogue)
      return scoring?.shares ? { question, answer: scoring.scores[pair.metric]!.toFixed(0) } : null
    })
    return {
      result: { pair: { ...verdictOn(pair, scorings), better }, na: naCasesOf(pair, scorings) },
      exhibit: { ...exhibitOf(pair, scorings, labels), judgements },
    }
  }
  const { result, exhibit } = await judge()
  return { result: { ...result, milliseconds }, exhibit }
}
