import { describe, expect, onTestFinished, test } from 'vitest'
import { ablations, outline, trajectories } from '../../src-main/experiments/duels/dashboards.ts'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
import { measures } from '../../src-main/experiments/duels/scores/measures.ts'
import { loadResults } from '../../src-main/experiments/duels/scores/results.ts'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import { metrics } from '../../src-main/metrics/index.ts'
import { rouge } from '../../src-main/metrics/rouge/rouge.ts'
import type { Metric, ScoredResponse } from '../../src-main/metrics/types.ts'
import { renderReport } from '../../src-main/reports/formats/index.ts'
import { generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { reds } from './toy-metric.ts'

function scored(response: string, reference: string, changes: Partial<ScoredResponse> = {}): ScoredResponse {
  return {
    input: 'Say something.',
    response,
    reference,
    cutShort: false,
    win: 0.5,
    duelled: [response, 'another text'],
    bestInPool: reference,
    rouge: (text, { stem }) => rouge(reference, text, { stem, tokenizer: 'compatible' }),
    embed: async (texts) => texts.map(() => new Float32Array([0.6, 0.8])),
    ...changes,
  }
}

describe.each([...metrics, reds])('the metric $name', (metric) => {
  test.each([
    ['the red house', 'a red barn'],
    ['', 'a red barn'],
    ['the red house', ''],
    ['你好 🙂', '…'],
  ])('gives "%s" against "%s" a finite number or null, the same each time', async (response, reference) => {
    const onBareRun = { cutShort: null, win: null, duelled: [], bestInPool: null, embed: async () => null }
    for (const changes of [{}, onBareRun]) {
      const value = await metric.score(scored(response, reference, changes))
      expect(value === null || Number.isFinite(value)).toBe(true)
      expect(await metric.score(scored(response, reference, changes))).toBe(value)
    }
  })

  test('scores an ordinary response, and within 0 and 1 if it is a share', async () => {
    const value = await metric.score(scored('the red house', 'a red barn'))
    expect(value).toEqual(expect.any(Number))
    expect(!metric.isShare || (value! >= 0 && value! <= 1)).toBe(true)
  })

  test('has a name that no other column of a table or of the CSV has', () => {
    const others = measures().flatMap((measure) => (measure === metric ? [] : measure.name))
    const fixed = 'run source condition dataset user users label method seed query status cause persona win failures'
    expect(metric.name).toMatch(/^[a-z][a-zA-Z0-9]*$/)
    expect([...others, ...fixed.split(' '), 'generations', 'duels', 'undecided', 'warnings']).not.toContain(metric.name)
  })
})

async function runWith(metric: Metric) {
  metrics.push(metric)
  onTestFinished(() => void metrics.pop())
  const lab = scratchLab()
  const bank = generatedBank({ users: 2, queries: 2 })
  const data = { bank: writeJson(scratchFolder(), 'bank.json', bank) }
  return { db: lab.db, bank, run: await runSpec(lab, { kind: 'duels', data, methods: ['naive', 'oracle', 'random'] }) }
}

test('a metric that is listed shows in the stored scores, JSON, tables, CSV, picker and figures', async () => {
  const { db, bank, run } = await runWith(reds)
  const [first, second] = bank.pools[0].queries.map(({ naive }) => naive.match(/\bred\b/g)?.length ?? 0)
  const mean = (first + second) / 2
  expect(mean).toBeGreaterThan(0)

  // Three methods, two users and two queries.
  expect(db.prepare("SELECT count(*) FROM scores WHERE metric = 'reds'").pluck().get()).toBe(12)
  expect(duelSummary(db, run).methods[0]).toMatchObject({ label: 'naive', metrics: { reds: { mean, n: 2 } } })

  const report = duelReport(db, run)
  expect(report.tables[0].columns).toContainEqual({ key: 'reds', title: 'Mentions of red', format: 'decimal' })
  expect(report.tables[0].rows.find(({ cells }) => cells.label === 'naive')!.cells.reds).toMatchObject({ mean })
  expect(report.tables.map(({ id }) => id)).toContain('comparisons-reds')
  expect(report.tidy.slice(0, 2).map((row) => row.reds)).toEqual([first, second])
  expect(renderReport(report, 'csv')[0].content).toMatch(/^run,.*,cut_short,reds\b/)

  const results = loadResults(db, run)
  expect(outline(results).metrics).toContainEqual({ value: 'reds', label: 'Mentions of red' })
  const { yLabel, points } = trajectories([results], {}, 'reds').byQuery
  expect(yLabel).toBe('Mentions of red (words)')
  expect(points.filter(({ series }) => series === 'naive').map((point) => point.mean)).toEqual([first, second])
  expect(ablations(results, {}, 'reds').forest.xLabel).toBe('Difference in Mentions of red')
})

test('a metric that gives no number stops the run by name, and stores nothing', async () => {
  const { db, run } = await runWith({ ...reds, score: () => NaN })
  expect(run).toMatchObject({ status: 'failed', cause: expect.stringContaining('"reds" gave NaN') })
  expect(db.prepare('SELECT count(*) FROM scores').pluck().get()).toBe(0)
})
