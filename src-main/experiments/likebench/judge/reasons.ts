import { InputError } from '../../../foundation/errors.ts'
import type { Judgement } from '../../../judges/reason.ts'
import { readScorings, readTurns, type ConversationKey, type Moment } from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import { describeProfile } from '../cohort/describe.ts'
import type { Metric } from '../cohort/types.ts'
import { readProfile } from '../design.ts'
import { dialogueOf } from '../play/dialogue.ts'
import { occasions, questionsFor } from './probabilities.ts'
import type { LikeBenchSpec } from '../spec.ts'

/** The question behind one stored score, and the answer that it came to. */
export function judgementOf(
  db: Database,
  spec: LikeBenchSpec,
  key: ConversationKey,
  moment: Moment,
  named: string,
): Judgement {
  const metric = named as Metric
  const isThen = ({ session, turn }: Moment): boolean => session === moment.session && turn === moment.turn
  const score = readScorings(db, key).find(isThen)?.scores?.[metric]
  if (score === undefined) throw new InputError('That turn has no score to explain.')
  if (spec.judging === 'text') throw new InputError("This run's judge wrote its reasons with its scores.")
  const turns = readTurns(db, key)
  const dialogue = dialogueOf(turns.slice(0, turns.findIndex(isThen) + 1))
  const questions = questionsFor(describeProfile(readProfile(db, key.runId, key.profile), spec.cohort.detail))
  // A run with a context policy has dialogues that may not fit the window.
  const kept = spec.contextPolicy === 'refuse' ? dialogue : dialogue.filter(({ session }) => session === moment.session)
  return score === null && metric in occasions
    ? { question: questions.applies(moment, dialogue, metric).messages(kept), answer: 'No' }
    : { question: questions.rate(moment, dialogue, metric).messages(kept), answer: score!.toFixed(0) }
}
