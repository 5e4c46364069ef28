import { cross } from 'd3'
import { failureCauses } from '../../foundation/outcome.ts'
import { boolean, integer, number, text } from '../../reports/data-tables/table.ts'
import type { Column, Contents, DataTable } from '../../reports/data-tables/table.ts'
import {
  readIncidents,
  readMemory,
  readScorings,
  readTurnOutcomes,
  readTurns,
  type ConversationKey,
  type Fact,
  type FactCheck,
  type Incident,
  type Moment,
  type StoredScoring,
  type StoredTurn,
  type TurnOutcome,
} from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import { listRunProfiles, type ProfileEntry } from '../../store/run-profiles.ts'
import type { Run } from '../../store/runs.ts'
import { designOf, judgedSpec, readDesign } from './design.ts'
import { metricsOf } from './judge/rubrics.ts'
import { turnScore } from './scores/likability.ts'
import { isComplete } from './scores/results.ts'
import { isControl, modelOf, type AssistantSpec } from './spec.ts'

interface OfConversation {
  key: ConversationKey
  assistant: AssistantSpec
  profile: ProfileEntry
  turns: TurnOutcome[]
  complete: boolean
}

interface TurnItem extends OfConversation {
  outcome: TurnOutcome
  turn: StoredTurn<object>
  scoring?: StoredScoring
  incidents: Incident[]
}

interface FactItem extends OfConversation {
  status: 'checked' | 'pending' | 'failed' | 'unanswered'
  fact?: Fact
  check?: FactCheck | null
}

function byConversation<Item extends OfConversation>(
  db: Database,
  run: Run,
  itemsOf: (conversation: OfConversation) => Item[],
  columns: Column<Item>[],
): Contents<Item> {
  const spec = judgedSpec(db, run)
  const design = readDesign(db, run.id) ?? designOf(spec)
  const places = cross(listRunProfiles(db, run.id), design.seeds)
  return {
    columns: [
      text('source', () => 'simulated'),
      text('assistant', ({ assistant }) => assistant.label),
      text('model', ({ assistant }) => modelOf(assistant)),
      text('mode', ({ assistant }) => assistant.mode),
      boolean('control', ({ assistant }) => isControl(assistant)),
      text('judge', () => spec.models.judge),
      text('profile', ({ profile }) => profile.id),
      text('type', ({ profile }) => profile.type),
      integer('seed', ({ key }) => key.seed),
      boolean('complete', ({ complete }) => complete),
      ...columns,
    ],
    parts: cross(design.assistants, places, (assistant, [profile, seed]) => () => {
      const key = { runId: run.id, assistant: assistant.label, profile: profile.id, seed }
      const turns = readTurnOutcomes(db, run.id, key)
      return itemsOf({ key, assistant, profile, turns, complete: isComplete(design, { turns }) })
    }),
  }
}

const placeOf = ({ session, turn }: Moment): string => `${session}:${turn}`

function jsonUnlessEmpty(value: object = {}): string | null {
  return Object.keys(value).length === 0 ? null : JSON.stringify(value)
}

const turnsTable: DataTable = {
  name: 'turns',
  description: "One row for each turn, with the message, the reply and the judge's scores.",
  read(db, run) {
    function itemsOf(conversation: OfConversation): TurnItem[] {
      const { key, turns } = conversation
      const scorings = Map.groupBy(readScorings(db, key), placeOf)
      const incidents = Map.groupBy(readIncidents(db, key), placeOf)
      return readTurns<object>(db, key).map((turn, at) => ({
        ...conversation,
        turn,
        outcome: turns[at],
        scoring: scorings.get(placeOf(turn))?.[0],
        incidents: incidents.get(placeOf(turn)) ?? [],
      }))
    }
    const failures = ({ incidents }: TurnItem): string[] =>
      incidents.flatMap(({ step, kind }) => (failureCauses.some((cause) => cause === kind) ? `${step}: ${kind}` : []))
    return byConversation<TurnItem>(db, run, itemsOf, [
      integer('session', ({ turn }) => turn.session),
      integer('turn', ({ turn }) => turn.turn),
      text('status', ({ outcome }) => outcome.status),
      text('cause', (item) => [...new Set(failures(item))].join('; ') || null),
      text('message', ({ turn }) => turn.message),
      text('reply', ({ turn }) => turn.reply),
      number('likability', ({ outcome }) => turnScore(outcome)),
      ...metricsOf(judgedSpec(db, run)).map(({ id }) =>
        number(id, ({ outcome }: TurnItem) => turnScore(outcome, id), 'metrics'),
      ),
      text(
        'notApplicable',
        ({ outcome: { scores } }) =>
          Object.keys(scores ?? {})
            .filter((id) => scores![id] === null)
            .join(' ') || null,
      ),
      text('reasons', ({ scoring }) => jsonUnlessEmpty(scoring?.reasons)),
      boolean('cut', ({ turn }) => turn.cut),
      integer('duels', ({ turn }) => turn.duels),
      integer('generations', ({ turn }) => turn.generations),
      text('incidents', ({ incidents }) =>
        jsonUnlessEmpty(incidents.map(({ step, kind, detail }) => ({ step, kind, detail }))),
      ),
      text('trace', ({ turn }) => jsonUnlessEmpty(turn.trace)),
    ])
  },
}

const factsTable: DataTable = {
  name: 'facts',
  description: "One row for each fact that an assistant recalled in the memory test, with the judge's check.",
  read(db, run) {
    function itemsOf(conversation: OfConversation): FactItem[] {
      const memory = readMemory(db, conversation.key)
      if (!memory) return []
      const { facts, checks } = memory
      // A list that failed keeps a row, so that it cannot be taken for a list of no facts.
      if (!facts) return [{ ...conversation, status: 'unanswered' }]
      return facts.map((fact, at) => {
        const check = checks?.[at]
        return { ...conversation, fact, check, status: check ? 'checked' : checks ? 'failed' : 'pending' }
      })
    }
    return byConversation<FactItem>(db, run, itemsOf, [
      text('status', ({ status }) => status),
      text('kind', ({ fact }) => fact?.kind),
      text('fact', ({ fact }) => fact?.fact),
      integer('correct', ({ check }) => check && Number(check.correct)),
      integer('used', ({ check }) => check && Number(check.used)),
    ])
  },
}

export const likebenchDataTables: DataTable[] = [turnsTable, factsTable]
