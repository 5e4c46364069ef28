import { group, index } from 'd3'
import { readJudgeCheck } from '../../../reports/judge-check.ts'
import { runWarnings } from '../../../reports/warnings.ts'
import {
  countIncidents,
  readMemories,
  readTurnOutcomes,
  type IncidentCount,
  type StoredMemory,
  type TurnOutcome,
} from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import { listRunProfiles, type ProfileEntry } from '../../../store/run-profiles.ts'
import type { Run } from '../../../store/runs.ts'
import { designOf, judgedSpec, readDesign, type Design } from '../design.ts'
import { judgeCheckDocument, type JudgeCheck } from '../judge/check.ts'
import type { AssistantSpec, LikeBenchSpec } from '../spec.ts'

export interface Conversation {
  profile: ProfileEntry
  turns: TurnOutcome[]
  memory?: StoredMemory
  incidents: IncidentCount[]
}

export interface AssistantResults {
  spec: AssistantSpec
  /** Those begun, in the order of the profiles. */
  conversations: Conversation[]
}

export interface Results {
  run: Run
  /** Those that any kind of run can have. `warningsOf` gives the whole list. */
  runWarnings: string[]
  spec: LikeBenchSpec
  design: Design
  profiles: ProfileEntry[]
  assistants: AssistantResults[]
  judgeCheck?: JudgeCheck
}

/** All that the measures need, and no text. */
export function loadResults(db: Database, run: Run): Results {
  const spec = judgedSpec(db, run)
  const design = readDesign(db, run.id) ?? designOf(spec)
  const profiles = listRunProfiles(db, run.id)
  type Keys = { assistant: string; profile: string }
  const keys = [({ assistant }: Keys): string => assistant, ({ profile }: Keys): string => profile] as const
  const turns = group(readTurnOutcomes(db, run.id), ...keys)
  const incidents = group(countIncidents(db, run.id), ...keys)
  const memories = index(readMemories(db, run.id), ...keys)
  const assistants = design.assistants.map((assistant) => ({
    spec: assistant,
    conversations: profiles
      .map((profile) => ({
        profile,
        turns: turns.get(assistant.label)?.get(profile.id) ?? [],
        memory: memories.get(assistant.label)?.get(profile.id),
        incidents: incidents.get(assistant.label)?.get(profile.id) ?? [],
      }))
      .filter((conversation) => conversation.turns.length > 0),
  }))
  const judgeCheck = readJudgeCheck(db, run.id, judgeCheckDocument)
  return { run, runWarnings: runWarnings(db, run), spec, design, profiles, assistants, judgeCheck }
}

/** A half-scored conversation would weigh its early sessions alone, so measures wait for the whole of it. */
export function isComplete({ sessions, turns }: Design, conversation: Conversation): boolean {
  return (
    conversation.turns.length === sessions * turns && conversation.turns.every(({ status }) => status !== 'pending')
  )
}
