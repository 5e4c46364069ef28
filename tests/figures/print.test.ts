import { inflateSync } from 'node:zlib'
import { range } from 'd3'
import { expect, test } from 'vitest'
import { drawFigure } from '../../src-main/figures/draw.ts'
import { seriesStyles } from '../../src-main/figures/palette.ts'
import { standaloneFigure } from '../../src-main/figures/standalone.ts'
import { pdfOf } from '../../src-main/reports/formats/pdf.ts'
import { svgDocument } from '../../src-main/reports/formats/svg.ts'

const frame = { id: 'f', title: 'T', subject: 'Data: Ω 茶.', caption: 'Warning: Qz.', xLabel: 'Round', yLabel: 'Score' }
const point = (mean: number) => ({ mean, low: null, high: null, n: 1 })
const linesOf = (names: string[]) => ({
  ...frame,
  kind: 'lines' as const,
  points: names.flatMap((series, at) => [1, 2].map((x) => ({ series, x, ...point(x + at) }))),
})

test('twelve series differ by symbol alone, so that they can be told apart in grey', () => {
  const methods = ['naive', 'persona-agent', 'pdo', 'pohf', 'id-tap', 'double-ts', 'knockout', 'scout', 'oracle']
  for (const names of [[...methods, 'id-tap fast', 'pohf fast tuned', 'mine'], range(12).map((at) => `model ${at}`)]) {
    const styles = names.map(seriesStyles(names))
    expect(
      [...Map.groupBy(styles, ({ isHollow }) => isHollow).values()].map(
        (alike) => new Set(alike.map(({ symbol }) => symbol)).size,
      ),
    ).toEqual([6, 6])
  }
})

test('beside trends, only the trends are dashed', () => {
  const dashes = (figure) =>
    [...drawFigure(figure, svgDocument(), 600).svg.querySelectorAll('[stroke-dasharray]')].map((line) =>
      line.getAttribute('stroke-dasharray'),
    )
  const figure = linesOf(['id-tap duels'])
  expect(dashes(figure)).toHaveLength(1)
  expect(dashes({ ...figure, trends: [{ series: 'id-tap duels', slope: 1, intercept: 0 }] })).toEqual(['4 4'])
})

test('a figure is one column wide, and panels and a long list take both', () => {
  const widthOf = (figure) => standaloneFigure(figure, svgDocument()).svg.getAttribute('width')
  const points = range(60).map((row) => ({ category: `${row}`, series: 's', ...point(row) }))
  const panels = { ...frame, kind: 'panels', panels: [linesOf(['a']), linesOf(['b'])] }
  expect([linesOf(['a']), panels, { ...frame, kind: 'intervals', points }].map(widthOf)).toEqual([
    '234.0pt',
    '486.0pt',
    '486.0pt',
  ])
  const { targets } = drawFigure(panels, svgDocument(), 600)
  expect(targets.map(({ series, x }) => [series, x > 300])).toEqual([
    ['a', false],
    ['a', false],
    ['b', true],
    ['b', true],
  ])
})

test('a PDF is one column wide, embeds its only font, and holds the subject and the caption', () => {
  const pdf = pdfOf(linesOf(['a'])).toString('latin1')
  expect(pdf.match(/\/MediaBox \[0 0 234 /g)).toHaveLength(2)
  expect(pdf.match(/\/BaseFont \/\S+/g).filter((font) => !/\+Inter/.test(font))).toEqual([])
  const streams = [...pdf.matchAll(/\nstream\n(.*?)\nendstream/gs)].map(([, bytes]) =>
    inflateSync(Buffer.from(bytes, 'latin1')).toString(),
  )
  const characters = streams.filter((stream) => stream.includes('begincmap')).join()
  // Ω, the + of the code point that stands for 茶, and Q.
  expect(['<03a9>', '<002b>', '<0051>', '<8336>'].map((code) => characters.includes(code))).toEqual([
    true,
    true,
    true,
    false,
  ])
})
