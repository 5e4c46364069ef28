import { sum } from 'd3'
import type { Tally } from '../../runs/kind.ts'
import type { Database } from '../../store/database.ts'
import type { Run } from '../../store/runs.ts'
import { isComplete, loadResults } from './scores/results.ts'

export function likebenchTallies(db: Database, run: Run): Tally[] {
  const users = sum(run.manifest.data, (entry) => entry.users)
  const { design, profiles, assistants } = loadResults(db, run)
  const whole = assistants
    .flatMap(({ conversations }) => conversations)
    .filter((each) => isComplete(design, each) && (!design.memory || each.memory?.checks))
  // A run that scores another's conversations does not state their number.
  return [
    [
      'whole conversations',
      whole.length,
      assistants.length * design.seeds.length * Math.max(users, profiles.length, 1),
    ],
  ]
}
