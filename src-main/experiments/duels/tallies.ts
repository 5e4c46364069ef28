import { sum } from 'd3'
import type { Tally } from '../../runs/kind.ts'
import type { Database } from '../../store/database.ts'
import { countRunRows } from '../../store/run-rows.ts'
import type { Run } from '../../store/runs.ts'
import { conditionsOf } from './conditions.ts'
import type { DuelsSpec } from './spec.ts'

export function duelTallies(db: Database, run: Run, spec: DuelsSpec): Tally[] {
  const users = sum(run.manifest.data, (entry) => entry.users)
  const rows = countRunRows(db, run.id, false)
  const number = (sql: string): number => db.prepare<[], number>(sql).pluck().get()!
  return [
    ['trials', rows.run_trials, conditionsOf(spec).length * users * spec.methods.length * spec.seeds.length],
    ['answers', rows.answers, number('SELECT count(*) FROM trials JOIN queries USING (subject_id)')],
    ['duels', rows.duels, number('SELECT total(duels) FROM answers')],
  ]
}
