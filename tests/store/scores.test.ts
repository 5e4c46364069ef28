import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { prepareDatabase } from '../../src-main/store/database.ts'
import { migrations } from '../../src-main/store/migrations/index.ts'

test('each score column of a released lab becomes a row with every digit, and a null becomes none', () => {
  const db = new Sqlite(':memory:')
  prepareDatabase(db, migrations.slice(0, 5))
  db.exec(`INSERT INTO pools VALUES ('p', 'o', '[]', NULL);
    INSERT INTO subjects VALUES ('s', 'o', 'u', 'p', '[]');
    INSERT INTO trials (id, subject_id, method, options, seed, rounds) VALUES ('t', 's', 'naive', '{}', 1, 1);
    INSERT INTO answers (trial_id, query, cause, by_round, generations, duels, undecided, algorithm_ms)
    VALUES ('t', 1, 'refused', '[null]', 0, 0, 0, 0)`)
  const scores = {
    rougeL: 0.1 + 0.2,
    rouge1: 1 / 3,
    rougeLUnstemmed: 0,
    rouge1Unstemmed: 0.4,
    bestSeen: 0.6,
    oracle: 0.7,
    similarity: -0.8,
    winRate: 0.5,
  }
  db.prepare(
    `INSERT INTO answers VALUES ('t', 0, NULL, 3, 'text', @rougeL, @rouge1, @rougeLUnstemmed, @rouge1Unstemmed, @bestSeen,
     @oracle, @similarity, @winRate, 'why', '[0.3]', 4, 5, 6, 7.5, 8.5, 1)`,
  ).run(scores)
  const kept = `SELECT trial_id, query, cause, persona, text, win_cause, by_round, generations, duels, undecided,
    algorithm_ms, model_ms FROM answers`
  const before = db.prepare(kept).all()

  prepareDatabase(db)
  expect(db.prepare(kept).all()).toEqual(before)
  const stored = db.prepare('SELECT metric, value FROM scores WHERE query = ?').raw()
  expect(Object.fromEntries(stored.all(0))).toEqual({ ...scores, cutShort: 1 })
  expect(stored.all(1)).toEqual([])

  db.exec('DELETE FROM trials')
  expect(stored.all(0)).toEqual([])
})
