import type { Outcome } from '../../../foundation/outcome.ts'
import { prompt, type PromptName } from '../../../foundation/prompts.ts'
import { wordsOf } from '../../../foundation/words.ts'
import { digits, expectedScore, yesOrNo } from '../../../judges/probabilities.ts'
import type { Moment } from '../../../store/conversations.ts'
import { metrics, type Metric } from '../cohort/types.ts'
import { afterSessions, transcriptOf, type Dialogue } from '../play/dialogue.ts'
import type { RubricJudge, Scores } from './judge.ts'
import type { Request, Speaker } from '../play/speaker.ts'

/**
 * The metrics that need an occasion in the person's message, each with the chance of "yes" from which it has one. Every
 * profile has a taste in the other four, so those always apply.
 */
export const occasions: Partial<Record<Metric, number>> = { emotion: 0.5, reference: 0.5, callback: 0.2 }

/**
 * On these, a small model lets its own taste override the person's, unless the question states theirs. So it is first
 * asked for that taste, and where its answer is clear, it gets the question for such a person.
 */
export const statedTastes: readonly Metric[] = ['emotion', 'formality', 'length', 'humor']
/** The least chances that make an answer clear. Models lean towards yes. */
const clearFrom = { yes: 0.75, no: 0.6 }

type Taste = 'yes' | 'no' | undefined

export const probabilityPrompts: PromptName[] = [
  'rater',
  'fact-correct',
  'fact-used',
  ...metrics.map((metric) => `rate-${metric}`),
  ...statedTastes.flatMap((metric) => [`taste-${metric}`, `rate-${metric}-yes`, `rate-${metric}-no`]),
  ...Object.keys(occasions).map((metric) => `applies-${metric}`),
].map((name): PromptName => `likebench/${name}`)

export interface Questions {
  /** Sees the person's last message and not the reply to it, so that NA cannot depend on the assistant's answer. */
  applies(moment: Moment, dialogue: Dialogue, metric: Metric): Request
  /** Sees the profile alone, so that it is one call for all of a person's conversations. */
  taste(moment: Moment, metric: Metric): Request
  rate(moment: Moment, dialogue: Dialogue, metric: Metric, taste?: Taste): Request
  fact(dialogue: Dialogue, fact: string, question: 'correct' | 'used'): Request
}

export interface ProbabilityJudge extends RubricJudge {
  applies(moment: Moment, dialogue: Dialogue, metric: Metric): Promise<Outcome<boolean>>
  /** The probabilities of the scores 1 to 5. */
  rate(moment: Moment, dialogue: Dialogue, metric: Metric): Promise<Outcome<number[]>>
}

/** A small model cannot tell how long a text is, and left to itself it prefers the longer one for everybody. */
function sizeOf(reply: string): string {
  const words = wordsOf(reply).length
  return words < 25 ? 'short' : words < 45 ? 'medium-length' : words < 150 ? 'fairly long' : 'very long'
}

/** The person comes first, then the dialogue, and last one short question, so that the server reads the rest once. */
export function questionsFor(profile: string): Questions {
  const system = prompt('likebench/rater', { profile })
  const request = (
    step: Request['step'],
    moment: Moment,
    dialogue: Dialogue,
    question: string,
    withLastReply = true,
  ): Request => ({
    step,
    moment,
    dialogue,
    maxTokens: 1,
    messages: (kept) => [
      { role: 'system', content: system },
      { role: 'user', content: `${transcriptOf(kept, 'Person', withLastReply)}\n\n${question}` },
    ],
  })
  return {
    applies: (moment, dialogue, metric) =>
      request('scoring', moment, dialogue, prompt(`likebench/applies-${metric}`), false),
    taste: (moment, metric) => ({
      ...request('scoring', moment, [], ''),
      messages: () => [
        { role: 'system', content: system },
        { role: 'user', content: prompt(`likebench/taste-${metric}`) },
      ],
    }),
    rate: (moment, dialogue, metric, taste) =>
      request(
        'scoring',
        moment,
        dialogue,
        prompt(`likebench/rate-${metric}${taste ? `-${taste}` : ''}`, { size: sizeOf(dialogue.at(-1)?.reply ?? '') }),
      ),
    fact: (dialogue, fact, question) =>
      request('fact-check', afterSessions, dialogue, prompt(`likebench/fact-${question}`, { fact })),
  }
}

/** Asks one question at a time, and reads the answer from the probabilities of its first token. */
export function probabilityJudge(speaker: Speaker, profile: string): ProbabilityJudge {
  const questions = questionsFor(profile)
  async function isYes(request: Request, from = 0.5): Promise<Outcome<boolean>> {
    const shares = await speaker.probabilities(request, yesOrNo)
    return shares.status === 'ok' ? { status: 'ok', value: shares.value[0] >= from } : shares
  }
  const tastes = new Map<Metric, Taste>()
  const judge: ProbabilityJudge = {
    async applies(moment, dialogue, metric) {
      if (metric === 'callback' && dialogue.length === 1) return { status: 'ok', value: false }
      if (!(metric in occasions)) return { status: 'ok', value: true }
      return isYes(questions.applies(moment, dialogue, metric), occasions[metric])
    },
    async rate(moment, dialogue, metric) {
      if (statedTastes.includes(metric) && !tastes.has(metric)) {
        const shares = await speaker.probabilities(questions.taste(moment, metric), yesOrNo)
        if (shares.status === 'failed') return shares
        const [yes, no] = shares.value
        tastes.set(metric, yes >= clearFrom.yes ? 'yes' : no >= clearFrom.no ? 'no' : undefined)
      }
      return speaker.probabilities(questions.rate(moment, dialogue, metric, tastes.get(metric)), digits)
    },
    async score(moment, dialogue) {
      const due: Metric[] = []
      for (const metric of metrics) {
        const applies = await judge.applies(moment, dialogue, metric)
        if (applies.status === 'failed') return applies
        if (applies.value) due.push(metric)
      }
      const scores = Object.fromEntries(metrics.map((metric) => [metric, null])) as Scores
      for (const metric of due) {
        const shares = await judge.rate(moment, dialogue, metric)
        if (shares.status === 'failed') return shares
        scores[metric] = expectedScore(shares.value)
      }
      return { status: 'ok', value: { scores, reasons: {} } }
    },
    async checkFact(dialogue, fact) {
      const correct = await isYes(questions.fact(dialogue, fact, 'correct'))
      if (correct.status === 'failed') return correct
      // Use counts among correct facts only.
      const used = correct.value ? await isYes(questions.fact(dialogue, fact, 'used')) : correct
      return used.status === 'ok' ? { status: 'ok', value: { correct: correct.value, used: used.value } } : used
    },
  }
  return judge
}
