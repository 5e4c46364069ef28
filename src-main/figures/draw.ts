import * as Plot from '@observablehq/plot'
import { select, symbol } from 'd3'
import { printable } from './format.ts'
import { drawBars } from './kinds/bars.ts'
import type { Canvas, Drawing, Target } from './kinds/drawing.ts'
import { drawIntervals } from './kinds/intervals.ts'
import { drawLines } from './kinds/lines.ts'
import { drawScatter } from './kinds/scatter.ts'
import { fontSize, shorten, textWidth } from './layout.ts'
import { seriesStyles } from './palette.ts'
import type { Figure } from './types.ts'

interface DrawnFigure {
  svg: SVGSVGElement
  height: number
  /** In pixels. */
  targets: Target[]
}

const legendLine = 20

/** Draws for both screen and export. Text takes the page's colour, so one drawing suits light and dark. */
export function drawFigure(figure: Figure, document: Document, width: number): DrawnFigure {
  const canvas = { width, styleOf: seriesStyles([...(figure.palette ?? []), ...seriesOf(figure)]) }
  const { plot, targets, legend = [], annotate } = drawingOf(figure, canvas)
  const entries = layOutLegend(legend, width)
  const legendHeight = entries.length === 0 ? 0 : entries.at(-1)!.y + legendLine - 4
  const height = Math.round(plot.height + legendHeight)
  const svg = Plot.plot({ ...plot, document, width, height, marginTop: plot.marginTop + legendHeight })

  // Plot's own style sheet and labels would be repeated in every figure of a page.
  const root = select(svg).attr('class', null).attr('font-size', fontSize).attr('font-family', null)
  root.select('style').remove()
  root.selectAll('[aria-label]').attr('aria-label', null)

  const [x, y] = [svg.scale('x'), svg.scale('y')]
  const toPixels = (dataX: number, dataY: number): [number, number] => [x?.apply(dataX), y?.apply(dataY)]
  annotate?.(root.append('g').attr('text-anchor', 'start'), toPixels)
  for (const entry of entries) {
    const style = canvas.styleOf(entry.series)
    const item = root.append('g').attr('transform', `translate(${entry.x},${entry.y})`).attr('text-anchor', 'start')
    const shape = figure.kind === 'bars' ? 'M-5,-5h10v10h-10z' : symbol(style.symbol, 56)()
    item.append('path').attr('d', shape).attr('fill', style.colour)
    item.append('text').attr('x', 11).attr('dy', '0.32em').text(entry.name)
  }
  return {
    svg: svg as SVGSVGElement,
    height,
    targets: targets.map((target) => ({
      ...target,
      title: printable(target.title),
      x: x!.apply(target.x),
      y: y!.apply(target.y),
      fromX: target.fromX === undefined ? undefined : x!.apply(target.fromX),
    })),
  }
}

function seriesOf(figure: Figure): string[] {
  const marks = figure.kind === 'bars' ? figure.bars : figure.kind === 'scatter' ? figure.dots : figure.points
  return [...new Set(marks.map((mark) => mark.series))]
}

function drawingOf(figure: Figure, canvas: Canvas): Drawing {
  const empty = 'points' in figure ? figure.points.every((point) => point.mean === null) : seriesOf(figure).length === 0
  if (empty) {
    const marks = [Plot.text(['Nothing to draw'], { frameAnchor: 'middle', fillOpacity: 0.78 })]
    return { plot: { height: 120, marginTop: 0, marks }, targets: [] }
  }
  switch (figure.kind) {
    case 'lines':
      return drawLines(figure, canvas)
    case 'intervals':
      return drawIntervals(figure, canvas)
    case 'bars':
      return drawBars(figure, canvas)
    case 'scatter':
      return drawScatter(figure, canvas)
  }
}

function layOutLegend(legend: string[], width: number): { series: string; name: string; x: number; y: number }[] {
  let [x, y] = [7, 9]
  return legend.map((series) => {
    const name = shorten(series, width - 30)
    const size = textWidth(name) + 28
    if (x > 7 && x + size - 14 > width) [x, y] = [7, y + legendLine]
    x += size
    return { series, name, x: x - size, y }
  })
}
