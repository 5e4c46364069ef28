import { z } from 'zod'
import { prompt } from '../../../foundation/prompts.ts'
import type { Message } from '../../../models/types.ts'
import type { Moment } from '../../../store/conversations.ts'
import { metrics, type Metric } from '../cohort/types.ts'
import { afterSessions, transcriptOf, type Dialogue } from '../play/dialogue.ts'
import type { RubricJudge, Scoring } from './judge.ts'
import { answerTokens, phrase, wordsFor } from '../play/phrase.ts'
import { shippedRubrics } from './rubrics.ts'
import type { Request, Speaker } from '../play/speaker.ts'
import type { LikeBenchSpec } from '../spec.ts'

type JudgeSettings = Pick<LikeBenchSpec, 'reasons'> & { tokens: Pick<LikeBenchSpec['tokens'], 'reason'> }

/** NA is null, because small judges that are offered the string "NA" give nothing else. */
const mark = z.literal([1, 2, 3, 4, 5, null])
const factCheck = z.object({ correct: z.boolean(), used: z.boolean() })

export interface JudgeRequests {
  score(moment: Moment, dialogue: Dialogue, prior: string): Request
  checkFact(dialogue: Dialogue, fact: string, index: number): Request
}

/** What never changes comes first, then the person, then the dialogue: each call extends the one before it. */
export function judgeRequests(
  { reasons, tokens }: JudgeSettings,
  profile: string,
  order: readonly Metric[] = metrics,
): JudgeRequests {
  const listed = order.map((metric) => prompt('likebench/rubric', { metric, ...shippedRubrics[metric] })).join('\n\n')
  const system = prompt('likebench/judge', { rubrics: listed, profile })
  const format = prompt(`likebench/score-${reasons}`, { words: wordsFor(tokens.reason) })
  const asking =
    (name: 'score' | 'check-fact', values: Record<string, string>) =>
    (kept: Dialogue): Message[] => [
      { role: 'system', content: system },
      { role: 'user', content: prompt(`likebench/${name}`, { ...values, transcript: transcriptOf(kept, 'Person') }) },
    ]
  const maxTokens =
    reasons === 'per-turn'
      ? answerTokens(tokens.reason, order.length + 1)
      : answerTokens(tokens.reason * order.length, order.length * 2)
  return {
    score: (moment, dialogue, prior) => ({
      step: 'scoring',
      moment,
      dialogue,
      messages: asking('score', { prior, format }),
      maxTokens,
    }),
    checkFact: (dialogue, fact, index) => ({
      step: 'fact-check',
      moment: afterSessions,
      variant: index,
      dialogue,
      messages: asking('check-fact', { fact }),
      maxTokens: answerTokens(0, 2),
    }),
  }
}

/** Has the model write all seven scores as JSON, each after a reason. */
export function textJudge(
  speaker: Speaker,
  settings: JudgeSettings,
  profile: string,
  order: readonly Metric[] = metrics,
): RubricJudge {
  const requests = judgeRequests(settings, profile, order)
  const form = scoringForm(settings, order)
  return {
    async score(moment, dialogue, prior) {
      const outcome = await speaker.structured(requests.score(moment, dialogue, prior), form.schema)
      return outcome.status === 'ok' ? { status: 'ok', value: form.read(outcome.value) } : outcome
    },
    checkFact: (dialogue, fact, index) => speaker.structured(requests.checkFact(dialogue, fact, index), factCheck),
  }
}

interface ScoringForm<Answer> {
  schema: z.ZodType<Answer>
  read(answer: Answer): Scoring
}

/** A reason precedes its score, so that the score can follow from it. */
function scoringForm({ reasons, tokens }: JudgeSettings, order: readonly Metric[]): ScoringForm<unknown> {
  const each = <Value>(value: (metric: Metric) => Value): Record<Metric, Value> =>
    Object.fromEntries(order.map((metric) => [metric, value(metric)])) as Record<Metric, Value>
  const form = <Answer>(schema: z.ZodType<Answer>, read: (answer: Answer) => Scoring): ScoringForm<Answer> => ({
    schema,
    read,
  })
  const reason = phrase(tokens.reason)
  return reasons === 'per-turn'
    ? form(z.object({ reason, ...each(() => mark) }), (answer) => ({
        scores: each((metric) => answer[metric]),
        reasons: { turn: answer.reason },
      }))
    : form(z.object(each(() => z.object({ reason, score: mark }))), (answer) => ({
        scores: each((metric) => answer[metric].score),
        reasons: each((metric) => answer[metric].reason),
      }))
}
