import { prepared, type Database } from './database.ts'

export interface Trial {
  id: string
  subjectId: string
  method: string
  options: Record<string, unknown>
  seed: number
  rounds: number
}

/** A played round, in the pool's own numbering. */
export interface StoredRound {
  round: number
  champion: number
  challenger: number
  championFirst: boolean
  verdict: 'champion' | 'challenger' | 'tie' | 'none'
  cause: string | null
  returned: number
  algorithmMilliseconds: number
  judgeMilliseconds: number
  /** That the champion is better, from a judge that reads probabilities. */
  chance?: number | null
}

/** The one response that a trial returned for a query, with its scores and costs. Migration 3 describes the fields. */
export interface Answer {
  cause: string | null
  persona: number | null
  text: string | null
  /** By metric. One that does not apply is left out. */
  scores: Partial<Record<string, number>>
  winCause: string | null
  byRound: (number | null)[]
  generations: number
  duels: number
  undecided: number
  algorithmMilliseconds: number
  modelMilliseconds: number | null
}

export interface TrialPlace {
  condition: string
  dataset: string
  user: string
}

export function saveTrial(db: Database, trial: Trial): void {
  db.prepare(
    `INSERT OR IGNORE INTO trials (id, subject_id, method, options, seed, rounds)
     VALUES (@id, @subjectId, @method, @options, @seed, @rounds)`,
  ).run({ ...trial, options: JSON.stringify(trial.options) })
}

export function findTrial(db: Database, id: string): Trial | undefined {
  const row = db
    .prepare<[string], Omit<Trial, 'options'> & { options: string }>(
      'SELECT id, subject_id AS subjectId, method, options, seed, rounds FROM trials WHERE id = ?',
    )
    .get(id)
  return row && { ...row, options: JSON.parse(row.options) as Trial['options'] }
}

export function isTrialFinished(db: Database, id: string): boolean {
  return db.prepare('SELECT 1 FROM trials WHERE id = ? AND finished').get(id) !== undefined
}

export function saveRounds(db: Database, trialId: string, query: number, rounds: StoredRound[]): void {
  const insert = db.prepare(
    `INSERT OR REPLACE INTO duels VALUES (@trialId, @query, @round, @champion, @challenger, @championFirst, @verdict,
     @cause, @returned, @algorithmMilliseconds, @judgeMilliseconds, @chance)`,
  )
  for (const round of rounds)
    insert.run({ chance: null, ...round, trialId, query, championFirst: Number(round.championFirst) })
}

export function readRounds(db: Database, trialId: string, query: number): StoredRound[] {
  return prepared<[string, number], Omit<StoredRound, 'championFirst'> & { championFirst: number }>(
    db,
    `SELECT round, champion, challenger, champion_first AS championFirst, verdict, cause, returned,
       algorithm_ms AS algorithmMilliseconds, judge_ms AS judgeMilliseconds, chance
       FROM duels WHERE trial_id = ? AND query = ? ORDER BY round`,
  )
    .all(trialId, query)
    .map((row) => ({ ...row, championFirst: row.championFirst === 1 }))
}

/** Stores one answer per query, and the back end that really computed them. */
export function finishTrial(
  db: Database,
  id: string,
  answers: Answer[],
  ranOn: { backend: string; device: string } | null,
): void {
  const insert = db.prepare(
    `INSERT OR IGNORE INTO answers VALUES (@id, @query, @cause, @persona, @text, @winCause, @byRound, @generations,
     @duels, @undecided, @algorithmMilliseconds, @modelMilliseconds)`,
  )
  const insertScore = db.prepare('INSERT INTO scores VALUES (?, ?, ?, ?)')
  db.transaction(() => {
    for (const [query, answer] of answers.entries()) {
      // Another run may have finished the same trial first.
      if (insert.run({ ...answer, id, query, byRound: JSON.stringify(answer.byRound) }).changes === 0) continue
      for (const [metric, value] of Object.entries(answer.scores)) insertScore.run(id, query, metric, value)
    }
    db.prepare('UPDATE trials SET finished = 1, backend = ?, device = ? WHERE id = ?').run(
      ranOn?.backend ?? null,
      ranOn?.device ?? null,
      id,
    )
  }).immediate()
}

export function joinRun(
  db: Database,
  runId: string,
  place: TrialPlace,
  trials: { id: string; label: string; seed: number }[],
): void {
  const insert = db.prepare('INSERT OR IGNORE INTO run_trials VALUES (?, ?, ?, ?, ?, ?, ?)')
  db.transaction(() => {
    for (const { id, label, seed } of trials)
      insert.run(runId, place.condition, place.dataset, place.user, label, seed, id)
  }).immediate()
}

export function hasJoined(db: Database, runId: string, place: TrialPlace): boolean {
  const query = 'SELECT 1 FROM run_trials WHERE run_id = ? AND condition = ? AND dataset = ? AND user = ?'
  return db.prepare(query).get(runId, place.condition, place.dataset, place.user) !== undefined
}
