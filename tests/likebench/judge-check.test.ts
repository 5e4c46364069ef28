import { expect, test } from 'vitest'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import { checkJudge } from '../../src-main/experiments/likebench/judge/check.ts'
import { shippedPeople } from '../../src-main/experiments/likebench/judge/labelled-pairs.ts'
import { likebenchReport } from '../../src-main/experiments/likebench/report.ts'
import { likebenchSpec } from '../../src-main/experiments/likebench/spec.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { lastReply, likeServer, likeSpec, scoring } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

const checkPairs = shippedPeople.flatMap(({ pairs }) => Object.values(pairs))

async function check(reply: (chat: FakeChat) => string) {
  await useFakeServer({ ...likeServer, reply })
  const spec = likebenchSpec.parse(likeSpec({ judgeCheckPairs: 4 }))
  const { table, warnings } = await checkJudge(spec, openGateway(scratchLab()))
  return { rows: table.rows, all: table.rows[0].cells, warnings: warnings.join('\n') }
}

const knowing = (fitting: number, violating: number) => (chat: FakeChat) => {
  const pair = checkPairs.find(({ fits, violates }) => [fits, violates].includes(lastReply(chat)))!
  return scoring((metric) =>
    pair.notApplicable.includes(metric) ? null : pair.fits === lastReply(chat) ? fitting : violating,
  )
}

test('a judge that knows the answers passes without a warning', async () => {
  const { all, warnings } = await check(knowing(5, 1))
  // 28 fives and 28 ones lie 2 from their mean.
  const spread = expect.closeTo(Math.sqrt((56 * 4) / 55))
  expect(all).toMatchObject({
    pairs: 28,
    right: 1,
    tied: 0,
    wrong: 0,
    spread,
    naDue: 1,
    naUndue: 0,
    agreement: 1,
    failed: 0,
  })
  expect(warnings).toBe('')
})

test('each row opens its pairs, with the score that each reply got', async () => {
  const { rows } = await check(knowing(5, 2))
  expect(rows.map(({ exhibits }) => exhibits!.length)).toEqual([28, 4, 4, 4, 4, 4, 4, 4])
  const { fits, violates, message } = shippedPeople[1].pairs.humor
  expect(rows.find(({ cells }) => cells.metric === 'Humor fit')!.exhibits![1]).toMatchObject({
    context: expect.arrayContaining([{ label: 'Message', text: message }]),
    judged: [
      { text: fits, verdict: expect.stringMatching(/^Scored 5\./) },
      { text: violates, verdict: expect.stringMatching(/^Scored 2\./) },
    ],
  })
})

test('a judge with the opposite taste is caught', async () => {
  const { all, warnings } = await check(knowing(2, 4))
  expect(all).toMatchObject({ right: 0, wrong: 1 })
  expect(warnings).toContain('ordered only 0% of 28')
})

test('a judge that gives one score and no NA is caught', async () => {
  const { all, warnings } = await check(() => scoring(() => 4))
  expect(all).toMatchObject({ right: 0, tied: 1, spread: 0, naDue: 0 })
  expect(warnings).toMatch(/almost the same score[^]*NA in 0%/)
})

test('a judge that scores by the order of the rubrics disagrees with itself', async () => {
  const { all } = await check(({ format }) => {
    const order = Object.keys(format!.properties!).slice(1)
    return scoring((metric) => (order.indexOf(metric) < 3 ? 5 : 1))
  })
  // Only the middle metric keeps its score.
  expect(all.agreement).toBeCloseTo(1 / metrics.length)
})

test('a judge that cannot answer has failures, not figures', async () => {
  const { all } = await check(() => 'I would rather not.')
  expect(all).toMatchObject({ right: 0, failed: 84, spread: null, naDue: null, agreement: null })
})

test("a run's report carries the check and its warnings", async () => {
  await useFakeServer(likeServer)
  const lab = scratchLab()
  const report = likebenchReport(lab.db, await runSpec(lab, likeSpec({ judgeCheckPairs: 1, sessions: 1 })))
  expect(report.tables.find(({ title }) => title === 'Judge check: judge-model')?.rows).toHaveLength(8)
  expect(report.warnings.join()).toContain('plain pairs rightly')
})
