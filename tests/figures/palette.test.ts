import { expect, test } from 'vitest'
import { seriesStyles } from '../../src-main/figures/palette.ts'

test('assistants take blue, vermilion, green and pink, also if a label starts with a method', () => {
  const names = ['plain', 'dynamic profile', 'id-tap duels', 'scout duels']
  const styleOf = seriesStyles(names)
  expect(new Set(names.map((name) => styleOf(name).colour))).toEqual(
    new Set(['#1f7fc9', '#d55e00', '#009e73', '#cc79a7']),
  )
})
