import path from 'node:path'
import { expect, test } from 'vitest'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import type { TurnKey } from '../../src-main/experiments/likebench/scores/corrected.ts'
import type { TurnTask } from '../../src-main/studies/review/turns.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { readReviews, removeReview, saveRating } from '../../src-main/store/reviews.ts'
import { reviewReport } from '../../src-main/studies/review/report.ts'
import { nextTask, rateTurn, startReview } from '../../src-main/studies/review/review.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { lastReply, likeServer, likeSpec, scoring, stepOf } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

/** One assistant is always scored 2 and the other 4. Callback never applies. */
function reply(chat: FakeChat) {
  if (stepOf(chat) === 'text') return chat.model === 'first-model' ? 'Curt.' : 'Kind.'
  if (stepOf(chat) !== 'scoring') return undefined
  return scoring((metric) => (metric === 'callback' ? null : lastReply(chat) === 'Curt.' ? 2 : 4), 'JUDGED')
}

test('a review is blind, takes each assistant equally, and reports agreement only once it is finished', async () => {
  await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const { id: run } = await runSpec(lab, likeSpec({ assistants: ['first-model', 'second-model'], memory: false }))
  const [key, other] = [6, 4].map((turns) => ({ run, reviewer: startReview(lab.db, run, turns) }))
  const turnsOf = ({ reviewer }: typeof key) =>
    readReviews<TurnKey>(lab.db, run)
      .find((review) => review.reviewer === reviewer)!
      .items.map(({ item: { assistant, profile, session, turn } }) => `${assistant} ${profile} ${session} ${turn}`)
  expect(turnsOf(key).filter((turn) => turn.startsWith('first-model'))).toHaveLength(3)
  expect(turnsOf(key)).toEqual(expect.arrayContaining(turnsOf(other)))

  for (let { task } = nextTask(lab.db, key); task; { task } = nextTask(lab.db, key)) {
    expect(JSON.stringify(task)).not.toMatch(/first-model|second-model|JUDGED/)
    expect(reviewReport(lab.db, run).tidy).toEqual([])
    const judged = (task as TurnTask).dialogue.at(-1)!.reply === 'Curt.' ? 2 : 4
    const changes = { formality: judged + 1, humor: 6 - judged, callback: judged === 2 ? null : 3 }
    saveRating(lab.db, key, task.position, {
      ...Object.fromEntries(metrics.map((metric) => [metric, judged])),
      ...changes,
    })
  }
  const report = reviewReport(lab.db, run)
  const rows = Object.fromEntries(report.tables[0].rows.map(({ cells }) => [cells.name, cells]))
  expect(rows['Emotional adaptation']).toMatchObject({ n: 6, exact: 1, kappa: 1, bias: 0 })
  // A squared distance of 1, against (1 + 9 + 1 + 1) / 4 by chance.
  expect(rows['Formality matching']).toMatchObject({
    exact: 0,
    near: 1,
    kappa: expect.closeTo(2 / 3),
    spearman: expect.closeTo(1),
    bias: 1,
  })
  expect(rows['Humor fit']).toMatchObject({ near: 0, kappa: -1, spearman: expect.closeTo(-1) })
  expect(rows.Callback).toMatchObject({ n: 0, kappa: null, applicable: 0.5 })
  const humor = report.tables[0].rows
    .find(({ cells }) => cells.name === 'Humor fit')!
    .exhibits!.map(({ judged }) => judged[0])
  expect(humor).toHaveLength(6)
  expect(humor.find(({ text }) => text === 'Curt.')!.verdict).toBe(
    `Humor fit: 4 by reviewer ${key.reviewer}, 2 by the judge`,
  )
  const callback = report.tables[0].rows.find(({ cells }) => cells.name === 'Callback')!.exhibits!
  expect(callback.map(({ judged }) => judged[0].verdict.startsWith('Callback: 3'))).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ])
  expect(report.warnings).toEqual(['Left out: 1 unfinished review.'])

  for (let { task } = nextTask(lab.db, other); task; { task } = nextTask(lab.db, other))
    saveRating(lab.db, other, task.position, Object.fromEntries(metrics.map((metric) => [metric, 3])))
  const both = reviewReport(lab.db, run)
  expect(both.provenance).toContain('6 turns rated in 2 finished reviews')
  expect(both.tables[0].rows[0].cells).toMatchObject({ turns: 6, n: 10 })

  lab.db.prepare("UPDATE runs SET status = 'paused'").run()
  expect(() => startReview(lab.db, run, 2)).toThrow('Let it finish')
})

test('an imported run gives its reviewers the same turns, and a rescored one the profile that its judge saw', async () => {
  await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const { id } = await runSpec(lab, likeSpec({ cohort: { profiles: 2, detail: 'brief' }, memory: false }))
  const file = path.join(lab.folder, 'run.plrun')
  await exportRun(lab, id, file)
  const runs = [
    id,
    (await importRun(lab, file)).id,
    (await runSpec(lab, { kind: 'likebench', rescore: id, models: { judge: 'second-model' } })).id,
  ]
  const [first, ...others] = runs.map((run) => {
    const { profile, dialogue } = nextTask(lab.db, { run, reviewer: startReview(lab.db, run, 1) }).task as TurnTask
    return { profile, dialogue }
  })
  expect(others).toEqual([first, first])
})

test('ratings of a turn that was rated elsewhere, or of a deleted review, are refused', async () => {
  await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const { id: run } = await runSpec(lab, likeSpec({ memory: false }))
  const key = { run, reviewer: startReview(lab.db, run, 2) }
  const all = (score: number) => Object.fromEntries(metrics.map((metric) => [metric, score]))
  rateTurn(lab.db, key, 0, all(2))
  rateTurn(lab.db, key, 0, all(2))
  expect(() => rateTurn(lab.db, key, 0, all(5))).toThrow('already rated elsewhere')
  expect(readReviews(lab.db, run)[0].items.map(({ scores }) => scores)).toEqual([all(2), null])
  removeReview(lab.db, key)
  expect(() => rateTurn(lab.db, key, 1, all(5))).toThrow('was deleted')
})
