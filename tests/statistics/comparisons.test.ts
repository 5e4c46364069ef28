import { expect, test } from 'vitest'
import { corrected, paired } from '../../src-main/statistics/comparisons.ts'

test('only the units that have both scores are paired, and zero is a score', () => {
  const units = [
    [1, 2],
    [null, 3],
    [4, undefined],
    [0, 0],
  ]
  expect(
    paired(
      units,
      ([a]) => a,
      ([, b]) => b,
    ),
  ).toEqual([
    [1, 0],
    [2, 0],
  ])
})

test('each test of a family keeps its own p beside the corrected one, and an undefined test does not count', () => {
  expect(
    corrected([
      { name: 'a', p: 0.04 },
      { name: 'b', p: null },
      { name: 'c', p: 0.01 },
    ]),
  ).toEqual([
    { name: 'a', p: 0.04, adjustedP: 0.04 },
    { name: 'b', p: null, adjustedP: null },
    { name: 'c', p: 0.01, adjustedP: 0.02 },
  ])
})
