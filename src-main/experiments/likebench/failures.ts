import { failureCauses } from '../../foundation/outcome.ts'
import { countIncidents, dropConversation, type IncidentCount } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import { getRun } from '../../store/runs.ts'
import { judgeSteps } from './play/speaker.ts'
import { likebenchSpec } from './spec.ts'

const isOfJudge = ({ step }: IncidentCount): boolean => judgeSteps.some((each) => each === step)

export function hasFailedSteps(db: Database, runId: string): boolean {
  return failedSteps(db, runId).length > 0
}

/** A run that scores another's conversations cannot play them again. */
function failedSteps(db: Database, runId: string): IncidentCount[] {
  const plays = likebenchSpec.parse(getRun(db, runId).spec).rescore === undefined
  return countIncidents(db, runId).filter(
    (incident) => failureCauses.some((cause) => cause === incident.kind) && (plays || isOfJudge(incident)),
  )
}

/** A conversation is replayed from its stored calls, and takes a new course from the first failure that is mended. */
export function dropFailedConversations(db: Database, runId: string): void {
  for (const failure of failedSteps(db, runId)) {
    const { assistant, profile, seed } = failure
    dropConversation(db, { runId, assistant, profile, seed }, judgeSteps, !isOfJudge(failure))
  }
}
