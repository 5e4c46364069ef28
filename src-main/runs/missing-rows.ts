// Run files of version 0.1.0 do not state their row counts, so a finished run is held against its spec.
import { sum } from 'd3'
import { isComplete, loadResults } from '../experiments/likebench/scores/results.ts'
import type { Database } from '../store/database.ts'
import { countRunRows } from '../store/run-rows.ts'
import type { Run } from '../store/runs.ts'
import { conditionsOf } from '../experiments/duels/conditions.ts'
import type { Spec } from './spec.ts'

export type Tally = [what: string, found: number, expected: number]

export function talliesOf(db: Database, run: Run, spec: Spec): Tally[] {
  if (run.status !== 'finished') return []
  const users = sum(run.manifest.data, (entry) => entry.users)
  const rows = countRunRows(db, run.id, false)
  const number = (sql: string): number => db.prepare<[], number>(sql).pluck().get()!
  if (spec.kind === 'duels') {
    return [
      ['trials', rows.run_trials, conditionsOf(spec).length * users * spec.methods.length * spec.seeds.length],
      ['answers', rows.answers, number('SELECT count(*) FROM trials JOIN queries USING (subject_id)')],
      ['duels', rows.duels, number('SELECT total(duels) FROM answers')],
    ]
  }
  if (spec.kind === 'judges') return [['items', rows.judged_items, users * spec.judges.length]]
  const { design, profiles, assistants } = loadResults(db, run)
  const whole = assistants
    .flatMap(({ conversations }) => conversations)
    .filter((each) => isComplete(design, each) && (!design.memory || each.memory?.checks))
  // A run that scores another's conversations does not state their number.
  return [['whole conversations', whole.length, assistants.length * Math.max(users, profiles.length, 1)]]
}
