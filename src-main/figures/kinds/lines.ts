import * as Plot from '@observablehq/plot'
import { extent, group, sort, ticks } from 'd3'
import { formatCell, formatNumber, printable } from '../format.ts'
import { spread, textWidth } from '../layout.ts'
import type { FigureOf } from '../types.ts'
import { add, grid, ofSeries, seriesKey, symbolOf, xAxis, yAxis, type Canvas, type Drawing } from './drawing.ts'

const labelGap = 15

export function drawLines(figure: FigureOf<'lines'>, { width, styleOf, sharesLegend }: Canvas): Drawing {
  const lines = [
    ...group(
      sort(figure.points, (point) => point.x),
      (point) => point.series,
    ),
  ].flatMap(([series, points]) => {
    const end = points.findLast((point) => point.mean !== null)
    return end ? { series, points, end, name: printable(series), ...styleOf(series) } : []
  })
  const [first = 0, last = 1] = extent(figure.points, (point) => point.x)
  const whole = figure.points.every((point) => Number.isInteger(point.x))
  const xTicks =
    first === last ? [first] : ticks(first, last, Math.max(4, width / 70)).filter((x) => !whole || Number.isInteger(x))
  const nameWidth = Math.max(0, ...lines.map(({ name }) => textWidth(name)))
  // Names are never cut: if one is too long to stand beside its line, all go in a legend.
  const labelled = sharesLegend || nameWidth > width * 0.3 || width < 480 || first === last ? [] : lines
  const marginRight = labelled.length > 0 ? nameWidth + 34 : 10
  const height = Math.max(Math.min(380, 130 + width * 0.3), labelled.length * labelGap + 70)

  // At a single step, the series stand side by side.
  const xOf = ({ series, x }: { series: string; x: number }): number =>
    first === last ? x + (lines.findIndex((line) => line.series === series) + 0.5) / lines.length - 0.5 : x
  const trends = (figure.trends ?? []).filter((trend) => lines.some(({ series }) => series === trend.series))
  return {
    plot: {
      height,
      marginTop: 12,
      marginBottom: 46,
      marginLeft: 60,
      marginRight,
      x: { type: 'linear', inset: 8 },
      y: { type: 'linear', nice: 5 },
      marks: [
        Plot.gridY({ ...grid, ticks: 5 }),
        xAxis(figure.xLabel, { ticks: xTicks, tickFormat: String }),
        yAxis(figure.yLabel, { ticks: 5 }),
        lines.map(({ series, points, colour }) => {
          const interval = { x: xOf, y1: 'low', y2: 'high', ...ofSeries(series) }
          return points.length > 1
            ? Plot.areaY(points, { ...interval, fill: colour, fillOpacity: Math.min(0.12, 0.4 / lines.length) })
            : Plot.ruleX(points, { ...interval, stroke: colour })
        }),
        trends.map(({ series, slope, intercept }) =>
          Plot.line(
            [first, last].map((x) => [x, intercept + slope * x]),
            { stroke: styleOf(series).colour, strokeWidth: 1, strokeDasharray: '4 4', ...ofSeries(series) },
          ),
        ),
        lines.map(({ series, points, ...style }) => [
          Plot.line(points, {
            x: xOf,
            y: 'mean',
            stroke: style.colour,
            strokeWidth: 1.8,
            strokeDasharray: style.dash,
            ...ofSeries(series),
          }),
          Plot.dot(points, {
            x: xOf,
            y: 'mean',
            ...symbolOf(style),
            r: points.length > 25 ? 1.5 : 3,
            ...ofSeries(series),
          }),
        ]),
      ],
    },
    legend: labelled.length > 0 ? [] : lines.map(({ series }) => series).filter(Boolean),
    targets: lines.flatMap(({ series, points }) =>
      points.flatMap((point) => {
        if (point.mean === null) return []
        const detail = `${figure.xLabel}: ${formatNumber(point.x)}\n${formatCell(point)}, n = ${point.n}`
        return { x: xOf(point), y: point.mean, series, title: series, detail, selection: point.selection }
      }),
    ),
    annotate(layer, toPixels) {
      const ends = labelled.map(({ end }) => toPixels(end.x, end.mean!))
      const ys = spread(
        ends.map(([, y]) => y),
        labelGap,
        [10, height - 50],
      )
      const x = width - marginRight + 16
      for (const [index, { series, name, colour }] of labelled.entries()) {
        const label = add(layer, 'g', { 'data-series': seriesKey(series) })
        const leader = `M${x - 17},${ends[index][1]}L${x - 5},${ys[index]}h7`
        add(label, 'path', { d: leader, fill: 'none', stroke: colour, 'stroke-width': 1.2 })
        add(label, 'text', { x: x + 6, y: ys[index], dy: '0.32em' }).text(name)
      }
    },
  }
}
