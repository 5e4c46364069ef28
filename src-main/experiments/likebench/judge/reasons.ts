import { InputError } from '../../../foundation/errors.ts'
import { withPrompts } from '../../../foundation/prompts.ts'
import type { Judgement } from '../../../judges/reason.ts'
import { readScorings, readTurns, type ConversationKey, type Moment } from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import { describeProfile } from '../cohort/describe.ts'
import { promptsOfRescore, readProfile } from '../design.ts'
import { dialogueOf } from '../play/dialogue.ts'
import { questionsFor } from './probabilities.ts'
import { ownWording } from './rubrics.ts'
import type { LikeBenchSpec } from '../spec.ts'

/** The question behind one stored score, and the answer that it came to. */
export const judgementOf: typeof judgement = (db, spec, ...score) =>
  withPrompts(promptsOfRescore(spec), () => judgement(db, spec, ...score))

function judgement(db: Database, spec: LikeBenchSpec, key: ConversationKey, moment: Moment, metric: string): Judgement {
  const isThen = ({ session, turn }: Moment): boolean => session === moment.session && turn === moment.turn
  const score = readScorings(db, key).find(isThen)?.scores?.[metric]
  if (score !== null && typeof score !== 'number') throw new InputError('That turn has no score to explain.')
  if (spec.judging === 'text') throw new InputError("This run's judge wrote its reasons with its scores.")
  const turns = readTurns(db, key)
  const dialogue = dialogueOf(turns.slice(0, turns.findIndex(isThen) + 1))
  const questions = questionsFor(describeProfile(readProfile(db, key.runId, key.profile), spec.cohort.detail), spec)
  // A run with a context policy has dialogues that may not fit the window.
  const kept = spec.contextPolicy === 'refuse' ? dialogue : dialogue.filter(({ session }) => session === moment.session)
  return score === null
    ? {
        question: questions.applies(moment, dialogue, metric).messages(kept),
        answer: ownWording(spec, metric).notApplicable ? 'Yes' : 'No',
      }
    : { question: questions.rate(moment, dialogue, metric).messages(kept), answer: score.toFixed(0) }
}
