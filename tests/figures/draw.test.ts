import { pairs, range } from 'd3'
import { expect, test } from 'vitest'
import { svgDocument } from '../../src-main/reports/formats/svg.ts'
import { drawFigure } from '../../src-main/figures/draw.ts'
import { formatCell } from '../../src-main/figures/format.ts'
import { seriesStyles } from '../../src-main/figures/palette.ts'

const frame = { id: 'f', title: 'T', caption: '', xLabel: 'Round', yLabel: 'Score' }
const ablations = [
  'id-tap (warmStart: false)',
  'id-tap (challenger: random)',
  'id-tap (neuralHistory: false)',
  'both off',
]

test('a method keeps its colour in any company and across runs, and ablations differ from it and each other', () => {
  const styleOf = seriesStyles([...ablations, 'scout', 'id-tap', 'id-tap · this run', 'id-tap · other run'])
  expect(styleOf('id-tap')).toEqual(seriesStyles(['naive', 'id-tap'])('id-tap'))
  expect(new Set([...ablations, 'scout', 'id-tap'].map((name) => styleOf(name).colour)).size).toBe(6)
  expect(styleOf('id-tap · other run')).toMatchObject({ colour: styleOf('id-tap').colour, dash: expect.any(String) })
})

test('direct labels of lines that end together keep their order, a line apart, inside the figure', () => {
  const names = range(12).map((index) => `method ${index}`)
  const points = names.flatMap((series, index) =>
    [1, 2].map((x) => ({ series, x, mean: x - index / 1000, low: null, high: null, n: 1 })),
  )
  const { svg, height } = drawFigure({ ...frame, kind: 'lines', points }, svgDocument(), 600)
  const ys = names.map((name) =>
    Number([...svg.querySelectorAll('text')].find((text) => text.textContent === name).getAttribute('y')),
  )
  expect(Math.min(...pairs(ys, (above, below) => below - above))).toBeGreaterThan(13)
  expect([ys[0] > 6, ys.at(-1) < height - 6]).toEqual([true, true])
})

test('marks lie where their values are, and an undefined value has no mark', () => {
  const points = [0, 1, null, 4].map((mean, row) => ({
    category: `${row}`,
    series: 's',
    mean,
    low: null,
    high: null,
    n: 1,
  }))
  const { targets, svg } = drawFigure({ ...frame, kind: 'intervals', points }, svgDocument(), 600)
  expect(targets).toHaveLength(3)
  expect((targets[1].x - targets[0].x) / (targets[2].x - targets[0].x)).toBeCloseTo(0.25)
  expect(svg.querySelectorAll('circle, path[transform]')).toHaveLength(3)
  expect(svg.outerHTML).not.toMatch(/NaN/)
})

test.each([
  [{ mean: 0.25, low: null, high: null, n: 1 }, 'score', '0.2500'],
  [{ mean: 0.5, low: 0.25, high: 0.75, n: 9 }, 'percent', '50.0% [25.0%, 75.0%]'],
  [null, 'p', '–'],
  [3.2e-40, 'p', '3.2e-40'],
  [-0.00001, 'score', '0.0000'],
  [0.0012, 'percent', '0.12%'],
])('%j as a %s reads %s', (cell, format, text) => {
  expect(formatCell(cell, format)).toBe(text)
})

test('bars that are all zero have no length', () => {
  const bars = ['a', 'b'].map((category) => ({ category, series: 's', value: 0 }))
  const { svg } = drawFigure({ ...frame, kind: 'bars', bars }, svgDocument(), 600)
  expect([...svg.querySelectorAll('rect[rx]')].map((bar) => bar.getAttribute('width'))).toEqual(['0', '0'])
})

test('an axis whose values are all equal is labelled without trailing zeros', () => {
  const dots = [1, 2].map((index) => ({ x: 100, y: 2.5, title: `${index}`, series: 's' }))
  const { svg } = drawFigure({ ...frame, kind: 'scatter', dots }, svgDocument(), 600)
  expect([...svg.querySelectorAll('text')].map((text) => text.textContent)).toEqual(
    expect.arrayContaining(['100', '2.5']),
  )
})
