import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { range } from 'd3'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { pick, randomFor } from '../../src-main/foundation/random.ts'
import { requestRun, runFor } from '../../src-main/runs/registry.ts'
import { attemptRun } from '../../src-main/runs/attempt.ts'
import type { SpecInput } from '../../src-main/runs/spec.ts'
import type { Database } from '../../src-main/store/database.ts'
import type { Lab } from '../../src-main/store/lab.ts'
import { getRun } from '../../src-main/store/runs.ts'
import { fakeModels } from './fake-server.ts'

export const dataFixture = (name: string) => path.join(packageFolder, 'tests', 'datasets', 'fixtures', name)

export function writeJson(folder: string, name: string, value: unknown) {
  const file = path.join(folder, name)
  writeFileSync(file, JSON.stringify(value))
  return file
}

/** A small live spec for the fake server. */
export function liveSpec(changes: object = {}) {
  return {
    kind: 'duels',
    data: { file: dataFixture('lamp-4/dev_questions.json'), users: 2, queries: 2 },
    methods: ['naive', 'knockout', 'id-tap'],
    rounds: 3,
    models: { generator: fakeModels.generator, embedder: fakeModels.embedder },
    personas: { count: 6 },
    judgeCheckPairs: 0,
    ...changes,
  }
}

/** Runs a spec in this process. */
export async function runSpec(lab: Lab, spec: object, signal = new AbortController().signal) {
  const { id } = await runFor(lab, spec as SpecInput)
  requestRun(lab, id)
  const attempt = await attemptRun(lab, id, signal)
  return { ...getRun(lab.db, id), attempt }
}

/** A bank of random words, in which all users share one pool. */
export function generatedBank({ users = 4, personas = 12, queries = 3 } = {}) {
  const random = randomFor('generated bank')
  const words = 'red green blue small large quick slow river hill town road house bird fish tree stone'.split(' ')
  const sentence = () =>
    range(12)
      .map(() => pick(words, random))
      .join(' ')
  const embedding = () => range(8).map(() => random() - 0.3)
  return {
    format: 'persona-lab-bank',
    version: 1,
    name: 'generated',
    source: 'Random words.',
    pools: [
      {
        id: 'pool',
        personas: range(personas).map((index) => ({ id: `p${index}`, text: sentence(), embedding: embedding() })),
        queries: range(queries).map((index) => ({
          id: `q${index}`,
          input: sentence(),
          embedding: embedding(),
          naive: sentence(),
          responses: range(personas).map(sentence),
        })),
      },
    ],
    users: range(users).map((index) => ({
      id: `u${index}`,
      pool: 'pool',
      history: [{ input: sentence(), output: sentence() }],
      queries: range(queries).map((query) => ({ query: `q${query}`, reference: sentence() })),
    })),
  }
}

/** Every duel and answer of a run, without timings. */
export function duelRows(db: Database, runId: string) {
  const rows = (table: string, columns: string, order: string) =>
    db
      .prepare(
        `SELECT condition, dataset, user, label, seed, query, ${columns} FROM run_trials JOIN ${table} USING (trial_id) WHERE run_id = ? ORDER BY 1, 2, 3, 4, 5, 6${order}`,
      )
      .all(runId) as Record<string, string | number | null>[]
  const score = (metric: string) =>
    `(SELECT value FROM scores s WHERE (s.trial_id, s.query, metric) = (answers.trial_id, answers.query, '${metric}'))`
  return {
    duels: rows('duels', 'round, champion, challenger, champion_first, verdict, cause, returned', ', 7'),
    answers: rows(
      'answers',
      `cause, persona, text, ${score('rougeL')} AS rouge_l, ${score('rouge1')} AS rouge_1, ${score('similarity')} AS similarity,
       ${score('winRate')} AS win, by_round, generations, duels, undecided`,
      '',
    ),
  }
}
