import { z } from 'zod'
import { prompt } from '../../../foundation/prompts.ts'
import type { Message } from '../../../models/types.ts'
import type { Moment } from '../../../store/conversations.ts'
import { metrics, type Metric } from '../cohort/types.ts'
import { afterSessions, transcriptOf, type Dialogue } from '../play/dialogue.ts'
import type { JudgeSettings as AnyJudgeSettings, RubricJudge, Scoring } from './types.ts'
import { answerTokens, phrase, wordsFor } from '../play/phrase.ts'
import { rubricsOf, type ExtraMetric } from './rubrics.ts'
import type { Request, Speaker } from '../play/speaker.ts'

type JudgeSettings = Omit<AnyJudgeSettings, 'judging'>

/** NA is null, because small judges that are offered the string "NA" give nothing else. */
const mark = z.literal([1, 2, 3, 4, 5, null])
const markWithoutNa = z.literal([1, 2, 3, 4, 5])
const factCheck = z.object({ correct: z.boolean(), used: z.boolean() })

export interface JudgeRequests {
  score(moment: Moment, dialogue: Dialogue, prior: string): Request
  scoreExtras(moment: Moment, dialogue: Dialogue, prior: string): Request
  checkFact(dialogue: Dialogue, fact: string, index: number): Request
}

/** What never changes comes first, then the person, then the dialogue: each call extends the one before it. */
export function judgeRequests(
  settings: JudgeSettings,
  profile: string,
  order: readonly Metric[] = metrics,
): JudgeRequests {
  const { reasons, tokens, metrics: extras = [] } = settings
  const rubrics = rubricsOf(settings)
  const listed = order.map((metric) => prompt('likebench/rubric', { metric, ...rubrics[metric] })).join('\n\n')
  const system = prompt('likebench/judge', { rubrics: listed, profile })
  const format = prompt(`likebench/score-${reasons}`, { words: wordsFor(tokens.reason) })
  const asking =
    (name: 'score' | 'score-extra' | 'check-fact', values: Record<string, string>) =>
    (kept: Dialogue): Message[] => [
      { role: 'system', content: system },
      { role: 'user', content: prompt(`likebench/${name}`, { ...values, transcript: transcriptOf(kept, 'Person') }) },
    ]
  const capFor = (count: number): number =>
    reasons === 'per-turn' ? answerTokens(tokens.reason, count + 1) : answerTokens(tokens.reason * count, count * 2)
  const extraRubric = ({ name, notApplicable = 'Never.', ...scale }: ExtraMetric): string =>
    prompt('likebench/rubric', { ...scale, metric: name, notApplicable })
  return {
    score: (moment, dialogue, prior) => ({
      step: 'scoring',
      moment,
      dialogue,
      messages: asking('score', { prior, format }),
      maxTokens: capFor(order.length),
    }),
    scoreExtras: (moment, dialogue, prior) => ({
      step: 'extra-scoring',
      moment,
      dialogue,
      messages: asking('score-extra', { prior, format, rubrics: extras.map(extraRubric).join('\n\n') }),
      maxTokens: capFor(extras.length),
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
  const form = scoringForm(settings, new Map(order.map((metric) => [metric, mark])))
  const extras = (settings.metrics ?? []).map(
    ({ name, notApplicable }) => [name, notApplicable ? mark : markWithoutNa] as const,
  )
  const extraForm = scoringForm(settings, new Map<string, Mark>(extras))
  return {
    score: (...turn) => speaker.structured(requests.score(...turn), form),
    scoreExtras: (...turn) => speaker.structured(requests.scoreExtras(...turn), extraForm),
    checkFact: (dialogue, fact, index) => speaker.structured(requests.checkFact(dialogue, fact, index), factCheck),
  }
}

type Mark = z.ZodType<number | null>

/** A reason precedes its score, so that the score can follow from it. */
function scoringForm<Name extends string>(
  { reasons, tokens }: JudgeSettings,
  marks: Map<Name, Mark>,
): z.ZodType<Scoring<Name>> {
  const each = <Value>(value: (metric: string, mark: Mark) => Value): Record<string, Value> =>
    Object.fromEntries([...marks].map(([metric, own]) => [metric, value(metric, own)]))
  const reason = phrase(tokens.reason)
  const form =
    reasons === 'per-turn'
      ? z
          .object({ reason, ...each((_, own) => own) })
          .transform(({ reason: turn, ...scores }) => ({ scores, reasons: { turn } }))
      : z.object(each((_, score) => z.object({ reason, score }))).transform((answer) => ({
          scores: each((metric) => answer[metric].score),
          reasons: each((metric) => answer[metric].reason),
        }))
  return form as z.ZodType<Scoring<string>>
}
