import { cross } from 'd3'
import { readJudgeCheck } from '../../../reports/judge-check.ts'
import { runWarnings } from '../../../reports/warnings.ts'
import {
  countIncidents,
  readMemories,
  readTurnOutcomes,
  type IncidentCount,
  type Keyed,
  type StoredMemory,
  type TurnOutcome,
} from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import { listRunProfiles, type ProfileEntry } from '../../../store/run-profiles.ts'
import type { Run } from '../../../store/runs.ts'
import { designOf, judgedSpec, readDesign, type Design } from '../design.ts'
import { judgeCheckDocument, type JudgeCheck } from '../judge/check.ts'
import { metricsOf, type NamedMetric } from '../judge/rubrics.ts'
import type { AssistantSpec, LikeBenchSpec } from '../spec.ts'

export interface Conversation {
  profile: ProfileEntry
  seed: number
  turns: TurnOutcome[]
  memory?: StoredMemory
  incidents: IncidentCount[]
}

export interface AssistantResults {
  spec: AssistantSpec
  /** Those begun, in the order of the profiles and then of the seeds. */
  conversations: Conversation[]
}

export interface Results {
  run: Run
  /** Those that any kind of run can have. `warningsOf` gives the whole list. */
  runWarnings: string[]
  spec: LikeBenchSpec
  design: Design
  /** The paper's seven, and then the spec's own. */
  metrics: NamedMetric[]
  profiles: ProfileEntry[]
  assistants: AssistantResults[]
  judgeCheck?: JudgeCheck
}

/** All that the measures need, and no text. */
export function loadResults(db: Database, run: Run): Results {
  const spec = judgedSpec(db, run)
  const design = readDesign(db, run.id) ?? designOf(spec)
  const profiles = listRunProfiles(db, run.id)
  const keyOf = ({ assistant, profile, seed }: Keyed<object>): string => JSON.stringify([assistant, profile, seed])
  const turns = Map.groupBy(readTurnOutcomes(db, run.id), keyOf)
  const incidents = Map.groupBy(countIncidents(db, run.id), keyOf)
  const memories = Map.groupBy(readMemories(db, run.id), keyOf)
  const assistants = design.assistants.map((assistant) => ({
    spec: assistant,
    conversations: cross(profiles, design.seeds)
      .map(([profile, seed]) => {
        const key = keyOf({ assistant: assistant.label, profile: profile.id, seed })
        return {
          profile,
          seed,
          turns: turns.get(key) ?? [],
          memory: memories.get(key)?.[0],
          incidents: incidents.get(key) ?? [],
        }
      })
      .filter((conversation) => conversation.turns.length > 0),
  }))
  const judgeCheck = readJudgeCheck(db, run.id, judgeCheckDocument)
  return {
    run,
    runWarnings: runWarnings(db, run),
    spec,
    design,
    metrics: metricsOf(spec),
    profiles,
    assistants,
    judgeCheck,
  }
}

/** A half-scored conversation would weigh its early sessions alone, so measures wait for the whole of it. */
export function isComplete({ sessions, turns }: Design, conversation: Pick<Conversation, 'turns'>): boolean {
  return (
    conversation.turns.length === sessions * turns && conversation.turns.every(({ status }) => status !== 'pending')
  )
}
