import { z } from 'zod'
import { describePrior, describeProfile } from '../../experiments/likebench/cohort/describe.ts'
import { metricNames, metrics, type Metric } from '../../experiments/likebench/cohort/types.ts'
import { judgedSpec, readProfile } from '../../experiments/likebench/design.ts'
import { rubricsOf, type Rubric } from '../../experiments/likebench/judge/rubrics.ts'
import { dialogueOf, type Dialogue } from '../../experiments/likebench/play/dialogue.ts'
import { likebenchSummary } from '../../experiments/likebench/report.ts'
import { correctedWords, turnPopulation, type TurnKey } from '../../experiments/likebench/scores/corrected.ts'
import { drawOrder } from '../../reports/random-sample.ts'
import { readTurnOutcomes, readTurns } from '../../store/conversations.ts'
import { turnAgreement } from './turn-agreement.ts'
import type { Reviewable } from './types.ts'

/** Every metric, with null for NA. */
export const ratings = z.record(z.enum(metrics), z.int().min(1).max(5).nullable())

export interface TurnTask {
  kind: 'turn'
  profile: string
  plan: string
  /** The last reply is the one to rate. */
  dialogue: Dialogue
  rubrics: (Rubric & { metric: Metric; name: string })[]
}

export const turnReview: Reviewable<TurnKey, TurnTask> = {
  item: 'turn',
  words: correctedWords,
  lacking: 'has no scored turn. Review another run.',
  isJudged: () => true,
  draw: (db, run) =>
    drawOrder(turnPopulation(readTurnOutcomes(db, run.id))).map(({ assistant, profile, seed, session, turn }) => ({
      assistant,
      profile,
      seed,
      session,
      turn,
    })),
  task(db, run, { session, turn, ...conversation }) {
    const profile = readProfile(db, run.id, conversation.profile)
    const turns = readTurns(db, { runId: run.id, ...conversation })
    const spec = judgedSpec(db, run)
    const rubrics = rubricsOf(spec)
    const end = turns.findIndex((each) => each.session === session && each.turn === turn)
    return {
      kind: 'turn',
      profile: describeProfile(profile, spec.cohort.detail),
      plan: describePrior(profile.priors[session - 1]),
      dialogue: dialogueOf(turns.slice(0, end + 1)),
      rubrics: metrics.map((metric) => ({ metric, name: metricNames[metric], ...rubrics[metric] })),
    }
  },
  agreement: turnAgreement,
  corrected: (db, run) => likebenchSummary(db, run).corrected,
}
