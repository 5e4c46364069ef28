import { calls } from './001-calls.ts'
import { runs } from './002-runs.ts'
import { duels } from './003-duels.ts'
import { likebench } from './004-likebench.ts'
import { studies } from './005-studies.ts'
import { judging } from './006-judging.ts'
import { scores } from './007-scores.ts'
import { trials } from './008-trials.ts'
import { conversations } from './009-conversations.ts'
import { reviews } from './010-reviews.ts'
import { assistant } from './011-assistant.ts'

/** A database's format is the number of these that it has had. Never edit a released one: append another. */
export const migrations: readonly string[] = [
  calls,
  runs,
  duels,
  likebench,
  studies,
  judging,
  scores,
  trials,
  conversations,
  reviews,
  assistant,
]
