import { cpSync } from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import { likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { turnKey, type TurnKey } from '../../src-main/experiments/likebench/scores/corrected.ts'
import { randomFor, shuffled } from '../../src-main/foundation/random.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { readTurnOutcomes } from '../../src-main/store/conversations.ts'
import type { Database } from '../../src-main/store/database.ts'
import { readPair, type PairKey } from '../../src-main/store/judged-pairs.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { readReviews, removeReview, saveReview, type ReviewKey } from '../../src-main/store/reviews.ts'
import { getRun } from '../../src-main/store/runs.ts'
import type { PairTask } from '../../src-main/studies/review/pairs.ts'
import { reviewReport } from '../../src-main/studies/review/report.ts'
import { choosePair, nextTask, rateTurn, reviewableRuns, startReview } from '../../src-main/studies/review/review.ts'
import { generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { lastReply, likeServer, likeSpec, scoring, stepOf } from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const all = (score: number | null) => Object.fromEntries(metrics.map((metric) => [metric, score]))
const itemsOf = <Item>(db: Database, { run, reviewer }: ReviewKey) =>
  readReviews<Item>(db, run).find((review) => review.reviewer === reviewer)!.items

test("people's ratings of a random sample correct likability, and no other ratings do", async () => {
  await useFakeServer({
    ...likeServer,
    reply(chat) {
      // The judge gives the first model 3 or 4, and the second 4 or 5. People give each a point less, and the second two.
      const score = (chat.model === 'first-model' ? 3 : 4) + Number(randomFor(chat.text)() < 0.5)
      if (stepOf(chat) === 'text') return `${score}`
      return stepOf(chat) === 'scoring' ? scoring(() => Number(lastReply(chat))) : undefined
    },
  })
  const lab = scratchLab()
  const { db } = lab
  const assistants = ['first-model', 'second-model']
  const run = await runSpec(lab, likeSpec({ assistants, cohort: { profiles: 4, detail: 'brief' }, memory: false }))
  const turns = readTurnOutcomes(db, run.id)
  const judged = new Map(turns.map((turn) => [turnKey(turn), turn.scores!.humor!]))
  const honestly = (item: TurnKey) => judged.get(turnKey(item))! - (item.assistant === 'first-model' ? 1 : 2)
  function rate(key: ReviewKey, scoreOf: (item: TurnKey) => number | null, count = Infinity) {
    for (const { item, position } of itemsOf<TurnKey>(db, key).slice(0, count))
      rateTurn(db, key, position, all(scoreOf(item)))
    return key
  }
  const start = (count: number, fresh = false) => ({ run: run.id, reviewer: startReview(db, run.id, count, { fresh }) })
  const summary = () => likebenchSummary(db, run)

  const first = rate(start(16), honestly, 15)
  expect(summary().corrected).toBeNull()
  rate(first, honestly)
  const sampled = summary().corrected!
  expect(sampled.means.map(({ label, ratings }) => [label, ratings])).toEqual(assistants.map((label) => [label, 8]))
  expect(sampled.means.map(({ judge }) => judge)).toEqual(summary().assistants.map(({ likability }) => likability))
  const [{ judge, corrected }] = sampled.differences
  expect(Math.abs(judge.mean! - 1 - corrected.mean!)).toBeLessThan(0.2)

  // Turns that someone picked, an unfinished review and a turn with only NA change nothing.
  const picked = { run: run.id, reviewer: 'picked' }
  saveReview(db, picked, 0, turns.filter((turn) => judged.get(turnKey(turn)) === 5).slice(0, 4))
  const others = [rate(picked, () => 1), rate(start(6, true), () => 1, 5), rate(start(4), () => null)]
  expect(summary().corrected).toEqual({ ...sampled, reviewers: expect.not.arrayContaining(['picked']) })
  for (const { warnings } of [summary(), reviewReport(db, run.id)])
    expect(warnings).toContainEqual(expect.stringMatching(/\(picked\), whose items are not a random sample/))
  for (const key of others) removeReview(db, key)

  const report = reportOf(db, run)
  const row = report.tables[0].rows.find(({ cells }) => cells.assistant === 'first-model')!
  expect(row.cells.corrected).toEqual(sampled.means[0].corrected)
  expect(report.tables.map(({ id }) => id)).toEqual(expect.arrayContaining(['corrected', 'corrected-differences']))
  const file = path.join(lab.folder, 'run.plrun')
  await exportRun(lab, run.id, file)
  expect(likebenchSummary(db, await importRun(lab, file)).corrected).toEqual(sampled)

  // A fresh review holds the other turns. With all of them rated, nothing is left to predict.
  expect(itemsOf(db, rate(start(1000, true), honestly))).toHaveLength(32)
  expect(() => start(1, true)).toThrow('no new turn left')
  const gaps = summary().corrected!.means.map(({ judge, corrected }) => judge.mean! - corrected.mean!)
  expect(gaps).toEqual([expect.closeTo(1, 9), expect.closeTo(2, 9)])
  removeReview(db, first)
  expect(summary().corrected!.means[0].ratings).toBe(16)
})

test('a review that version 0.1.0 stored keeps its ratings, and corrects its run', () => {
  const folder = scratchFolder()
  cpSync(path.join(import.meta.dirname, '../store/fixtures/format-5/lab.db'), path.join(folder, 'lab.db'))
  const stored = new Sqlite(path.join(folder, 'lab.db'))
  const scored = stored
    .prepare<[], TurnKey & { run: string }>(
      'SELECT run_id AS run, * FROM likebench_scorings WHERE scores IS NOT NULL ORDER BY assistant, profile, session, turn',
    )
    .all()
  const [{ run, assistant }] = scored
  const own = scored.filter((turn) => turn.assistant === assistant)
  stored
    .prepare("INSERT INTO likebench_reviews VALUES (@run, 'OLD', 0, @assistant, @profile, @session, @turn, @scores)")
    .run({ ...shuffled(own, randomFor('review', assistant))[0], scores: JSON.stringify(all(2)) })
  stored.close()

  const lab = openLab(folder)
  onTestFinished(() => lab.close())
  const { reviewers, means } = likebenchSummary(lab.db, getRun(lab.db, run)).corrected!
  expect(reviewers).toEqual(['OLD'])
  expect(means.find(({ label }) => label === assistant)).toMatchObject({ ratings: 1, people: { mean: 2, low: null } })
})

test("a blind review of pairs corrects win rates, whichever side a method's response is on", async () => {
  await useFakeServer()
  const lab = scratchLab()
  const { db } = lab
  const spec = {
    kind: 'duels',
    data: [5, 1].map((queries) => ({
      name: `of ${queries}`,
      bank: writeJson(lab.folder, `bank-${queries}.json`, generatedBank({ users: 3, queries })),
    })),
    methods: ['naive', 'knockout', 'random', 'oracle'],
    rounds: 2,
    judgeCheckPairs: 0,
  }
  const unjudged = await runSpec(lab, spec)
  expect(() => startReview(db, unjudged.id, 2)).toThrow('models.evaluator')
  const run = await runSpec(lab, { ...spec, models: { evaluator: fakeModels.judge } })
  expect(reviewableRuns(db)).toEqual([{ id: run.id, name: run.name, item: 'pair' }])

  function review(count: number, winOf: (pair: PairKey, evaluator: number) => number) {
    const key = { run: run.id, reviewer: startReview(db, run.id, count) }
    const sides = itemsOf<PairKey>(db, key).map(({ item, position }) => {
      const task = nextTask(db, key).task as PairTask
      expect(Object.keys(task).sort()).toEqual(['input', 'kind', 'left', 'position', 'reference', 'right'])
      const { response, naive, win } = readPair(db, run.id, item)
      expect([task.left, task.right].sort()).toEqual([response, naive].sort())
      const wanted = winOf(item, win)
      choosePair(
        db,
        key,
        position,
        wanted === 0.5 ? 'tie' : (task.left === response) === (wanted === 1) ? 'left' : 'right',
      )
      return task.left === response
    })
    return { key, sides }
  }
  const summary = () => duelSummary(db, run, { against: 'random' }).corrected!

  const agreeing = review(1000, (_, evaluator) => evaluator)
  expect(new Set(agreeing.sides).size).toBe(2)
  expect(summary().means.map(({ label }) => label)).toEqual(['knockout', 'random'])
  for (const { judge, corrected } of [...summary().means, ...summary().differences])
    expect(corrected.mean).toBeCloseTo(judge.mean!, 12)
  const overall = reviewReport(db, run.id).tables[0].rows.at(-1)!
  expect(overall.cells).toMatchObject({ pairs: agreeing.sides.length, exact: 1, bias: 0 })
  expect(overall.exhibits).toHaveLength(agreeing.sides.length)
  expect(() => rateTurn(db, agreeing.key, 0, all(3))).toThrow('holds no turns')
  removeReview(db, agreeing.key)

  const { key } = review(12, ({ label }) => Number(label === 'knockout'))
  const drawn = Map.groupBy(itemsOf<PairKey>(db, key), ({ item }) => `${item.label} ${item.dataset}`)
  expect([...drawn.values()].map(({ length }) => length)).toEqual([3, 3, 3, 3])
  const { means, differences } = summary()
  expect(means.map(({ corrected }) => corrected.mean)).toEqual([expect.closeTo(1, 12), expect.closeTo(0, 12)])
  expect(differences).toMatchObject([
    { label: 'knockout', against: 'random', corrected: { mean: expect.closeTo(1, 12), high: 1 } },
  ])
  expect(differences[0].corrected.low).toBeLessThan(0.8)
  const { tables } = reportOf(db, run)
  const [row] = tables.find(({ id }) => id === 'corrected')!.rows
  expect(row).toMatchObject({ cells: { corrected: means[0].corrected }, selection: { metric: 'winRate' } })
  expect(tables[0].rows.find(({ cells }) => cells.label === 'knockout')!.cells.corrected).toEqual(means[0].corrected)
  const file = path.join(lab.folder, 'run.plrun')
  await exportRun(lab, run.id, file)
  expect(duelSummary(db, await importRun(lab, file), { against: 'random' }).corrected).toEqual(summary())
})
