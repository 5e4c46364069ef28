import { isDeepStrictEqual } from 'node:util'
import { cross } from 'd3'
import { tabulate, type TitledCells } from '../../../figures/columns.ts'
import type { Table } from '../../../figures/types.ts'
import { readScorings, readTurns } from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import { readRunProfile } from '../../../store/run-profiles.ts'
import { listRuns } from '../../../store/runs.ts'
import { readDesign } from '../design.ts'
import { likability } from '../scores/likability.ts'
import { profileSchema, type Profile } from './schema.ts'

/** Cohorts share ids such as p01, so a run's profile is this one only if all but its priors are the same. */
function isSame(stored: unknown, profile: Profile): boolean {
  const other = profileSchema.safeParse(stored).data
  return other !== undefined && isDeepStrictEqual({ ...other, priors: [] }, { ...profile, priors: [] })
}

/** Every conversation of one profile in this lab, newest run first. */
export function conversationsOf(db: Database, profile: Profile): Table {
  const runs = listRuns(db).filter(({ id }) => isSame(readRunProfile(db, id, profile.id), profile))
  const rows = runs.flatMap(({ id: runId, name }) => {
    const { assistants, seeds } = readDesign(db, runId)!
    return cross(assistants, seeds).flatMap(([{ label }, seed]) => {
      const key = { runId, assistant: label, profile: profile.id, seed }
      const turns = readTurns(db, key).length
      const cells: TitledCells = {
        run: ['Run', name],
        assistant: ['Assistant', seeds.length > 1 ? `${label}, seed ${seed}` : label],
        turns: ['Turns', turns, 'count'],
        likability: ['Likability', likability(readScorings(db, key)), 'decimal'],
      }
      return turns === 0 ? [] : { cells, selection: { run: runId, profile: profile.id, with: label, seed } }
    })
  })
  return { id: 'conversations', title: 'Conversations', ...tabulate(rows), notes: [] }
}
