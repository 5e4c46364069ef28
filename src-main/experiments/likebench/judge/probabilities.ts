import { sort } from 'd3'
import type { Outcome } from '../../../foundation/outcome.ts'
import { prompt, type PromptName } from '../../../foundation/prompts.ts'
import { wordsOf } from '../../../foundation/words.ts'
import { digits, expectedScore, yesOrNo } from '../../../judges/probabilities.ts'
import type { Moment } from '../../../store/conversations.ts'
import { metrics } from '../cohort/types.ts'
import { afterSessions, transcriptOf, type Dialogue } from '../play/dialogue.ts'
import type { RubricJudge, Scoring } from './types.ts'
import { ownWording, type RubricSettings } from './rubrics.ts'
import type { Request, Speaker } from '../play/speaker.ts'

/**
 * The metrics that need an occasion in the person's message, each with the chance of "yes" from which it has one. Every
 * profile has a taste in the other four, so those always apply.
 */
export const occasions: Record<string, number> = { emotion: 0.5, reference: 0.5, callback: 0.2 }

/**
 * On these, a small model lets its own taste override the person's, unless the question states theirs. So it is first
 * asked for that taste, and where its answer is clear, it gets the question for such a person.
 */
export const statedTastes: readonly string[] = ['emotion', 'formality', 'length', 'humor']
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
  /**
   * Sees the person's last message and not the reply to it, so that NA cannot depend on the assistant's answer. A spec's
   * own rule may speak of the reply, so it sees that too, and its "yes" means NA.
   */
  applies(moment: Moment, dialogue: Dialogue, metric: string): Request
  /** Sees the profile alone, so that it is one call for all of a person's conversations. */
  taste(moment: Moment, metric: string): Request
  rate(moment: Moment, dialogue: Dialogue, metric: string, taste?: Taste): Request
  fact(dialogue: Dialogue, fact: string, question: 'correct' | 'used'): Request
}

export interface ProbabilityJudge extends RubricJudge {
  applies(moment: Moment, dialogue: Dialogue, metric: string): Promise<Outcome<boolean>>
  /** The probabilities of the scores 1 to 5. */
  rate(moment: Moment, dialogue: Dialogue, metric: string): Promise<Outcome<number[]>>
}

/** A small model cannot tell how long a text is, and left to itself it prefers the longer one for everybody. */
function sizeOf(reply: string): string {
  const words = wordsOf(reply).length
  return words < 25 ? 'short' : words < 45 ? 'medium-length' : words < 150 ? 'fairly long' : 'very long'
}

/** The person comes first, then the dialogue, and last one short question, so that the server reads the rest once. */
export function questionsFor(profile: string, settings: RubricSettings = {}): Questions {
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
  const stepOf = (metric: string): Request['step'] =>
    metrics.some((each) => each === metric) ? 'scoring' : 'extra-scoring'
  return {
    applies(moment, dialogue, metric) {
      const { notApplicable } = ownWording(settings, metric)
      return notApplicable
        ? request(stepOf(metric), moment, dialogue, prompt('likebench/applies-rubric', { notApplicable }))
        : request('scoring', moment, dialogue, prompt(`likebench/applies-${metric}`), false)
    },
    taste: (moment, metric) => ({
      ...request('scoring', moment, [], ''),
      messages: () => [
        { role: 'system', content: system },
        { role: 'user', content: prompt(`likebench/taste-${metric}`) },
      ],
    }),
    rate(moment, dialogue, metric, taste) {
      const { scale } = ownWording(settings, metric)
      const question = scale
        ? prompt('likebench/rate-rubric', scale)
        : prompt(`likebench/rate-${metric}${taste ? `-${taste}` : ''}`, { size: sizeOf(dialogue.at(-1)?.reply ?? '') })
      return request(stepOf(metric), moment, dialogue, question)
    },
    fact: (dialogue, fact, question) =>
      request('fact-check', afterSessions, dialogue, prompt(`likebench/fact-${question}`, { fact })),
  }
}

/** Asks one question at a time, and reads the answer from the probabilities of its first token. */
export function probabilityJudge(speaker: Speaker, profile: string, settings: RubricSettings = {}): ProbabilityJudge {
  const questions = questionsFor(profile, settings)
  async function isYes(request: Request, from = 0.5): Promise<Outcome<boolean>> {
    const shares = await speaker.probabilities(request, yesOrNo)
    return shares.status === 'ok' ? { status: 'ok', value: shares.value[0] >= from } : shares
  }
  const tastes = new Map<string, Taste>()
  async function tasteIn(moment: Moment, metric: string): Promise<Outcome<Taste>> {
    if (statedTastes.includes(metric) && !ownWording(settings, metric).scale && !tastes.has(metric)) {
      const shares = await speaker.probabilities(questions.taste(moment, metric), yesOrNo)
      if (shares.status === 'failed') return shares
      const [yes, no] = shares.value
      tastes.set(metric, yes >= clearFrom.yes ? 'yes' : no >= clearFrom.no ? 'no' : undefined)
    }
    return { status: 'ok', value: tastes.get(metric) }
  }

  /** Each question's prompt starts with all that the one before it has read: first the person, then the message, then the reply. */
  async function scoreOn(
    names: readonly string[],
    moment: Moment,
    dialogue: Dialogue,
  ): Promise<Outcome<Scoring<string>>> {
    for (const metric of names) {
      const taste = await tasteIn(moment, metric)
      if (taste.status === 'failed') return taste
    }
    const due = new Set<string>()
    for (const metric of sort(names, (name) => Boolean(ownWording(settings, name).notApplicable))) {
      const applies = await judge.applies(moment, dialogue, metric)
      if (applies.status === 'failed') return applies
      if (applies.value) due.add(metric)
    }
    const scores: Scoring<string>['scores'] = {}
    for (const metric of names) {
      const shares = due.has(metric) ? await judge.rate(moment, dialogue, metric) : undefined
      if (shares?.status === 'failed') return shares
      scores[metric] = shares ? expectedScore(shares.value) : null
    }
    return { status: 'ok', value: { scores, reasons: {} } }
  }

  const judge: ProbabilityJudge = {
    async applies(moment, dialogue, metric) {
      if (metric === 'callback' && dialogue.length === 1) return { status: 'ok', value: false }
      if (ownWording(settings, metric).notApplicable) {
        const isNa = await isYes(questions.applies(moment, dialogue, metric))
        return isNa.status === 'ok' ? { status: 'ok', value: !isNa.value } : isNa
      }
      if (!Object.hasOwn(occasions, metric)) return { status: 'ok', value: true }
      return isYes(questions.applies(moment, dialogue, metric), occasions[metric])
    },
    async rate(moment, dialogue, metric) {
      const taste = await tasteIn(moment, metric)
      if (taste.status === 'failed') return taste
      return speaker.probabilities(questions.rate(moment, dialogue, metric, taste.value), digits)
    },
    score: (moment, dialogue) => scoreOn(metrics, moment, dialogue),
    scoreExtras: (moment, dialogue) =>
      scoreOn(
        (settings.metrics ?? []).map(({ name }) => name),
        moment,
        dialogue,
      ),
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
