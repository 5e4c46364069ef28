import { expect, test } from 'vitest'
import { chrF } from '../../src-main/metrics/chrf.ts'
import { cases } from './fixtures/chrf-cases.json'

test("chrF is sacreBLEU's sentence score, in any script and on empty or short texts", () => {
  const stored = cases as [response: string, reference: string, score: number][]
  expect(stored.map(([response, reference]) => chrF.score({ input: '', response, reference }))).toEqual(
    stored.map(([, , score]) => expect.closeTo(score, 10)),
  )
})
