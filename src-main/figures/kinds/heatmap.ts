import { extent, group, range, scaleQuantize } from 'd3'
import { formatNumber } from '../format.ts'
import { shorten, textWidth } from '../layout.ts'
import type { FigureOf } from '../types.ts'
import { add, xAxis, yAxis, type Canvas, type Drawing } from './drawing.ts'
import { drawRamp, ramp } from './ramp.ts'

const shades = 48
const leastNamedCell = 13

/** A square of cells. Rows are named where they are tall enough, and otherwise their groups are. */
export function drawHeatmap(figure: FigureOf<'heatmap'>, { width }: Canvas): Drawing {
  const { labels, values, groups = [] } = figure
  const count = labels.length
  const cells = values.flatMap((line, row) =>
    line.flatMap((value, column) => (value === null ? [] : { row, column, value })),
  )
  const [low = 0, high = 1] = extent(cells, ({ value }) => value)
  const shade = scaleQuantize(
    [low, high],
    range(shades).map((step) => ramp(step / (shades - 1))),
  )
  const names = labels.map((label) => shorten(label, width * 0.3))
  const nameWidth = Math.max(...names.map((name) => textWidth(name))) + 14
  const sideAfter = (margin: number): number => Math.min(width - margin - 4, 560, count * 48)
  const isNamed = sideAfter(nameWidth) / count >= leastNamedCell
  const marginLeft = isNamed ? nameWidth : 24
  const side = sideAfter(marginLeft)
  const blocks = [...group(groups.keys(), (index) => groups[index])].map(([name, members]) => ({
    name: shorten(name, Math.max(80, (side * members.length) / count)),
    start: members[0],
    middle: members[0] + members.length / 2,
  }))
  const blockTicks = {
    ticks: blocks.map(({ middle }) => middle),
    tickFormat: (_: number, at: number) => blocks[at].name,
  }
  const rowTicks = { ticks: range(0.5, count), tickFormat: (_: number, at: number) => names[at] }

  return {
    plot: {
      height: side + 28 + 46,
      marginTop: 28,
      marginBottom: 46,
      marginLeft,
      marginRight: width - marginLeft - side,
      x: { type: 'linear', domain: [0, count] },
      y: { type: 'linear', domain: [count, 0] },
      marks: [
        xAxis(figure.xLabel, blockTicks),
        yAxis('', isNamed ? rowTicks : { ...blockTicks, tickRotate: -90, textAnchor: 'middle', lineAnchor: 'bottom' }),
      ],
    },
    targets: cells.map(({ row, column, value }) => ({
      x: column + 0.5,
      y: row + 0.5,
      series: '',
      title: `${labels[row]} and ${labels[column]}`,
      detail: `${figure.valueLabel}: ${formatNumber(value)}`,
      selection: figure.selections?.[row],
    })),
    annotate(layer, toPixels) {
      drawRamp(layer, figure.valueLabel, [low, high], isNamed ? 0 : marginLeft)
      const size = (side / count).toFixed(2)
      // One path for each shade keeps a large map's file small.
      for (const [fill, same] of group(cells, ({ value }) => shade(value))) {
        const squares = same.map(({ row, column }) => {
          const corner = toPixels(column, row).map((pixel) => pixel.toFixed(2))
          return `M${corner.join()}h${size}v${size}h-${size}z`
        })
        add(layer, 'path', { d: squares.join(''), fill, stroke: fill, 'stroke-width': 0.4 })
      }
      const [left, top] = toPixels(0, 0)
      for (const { start } of blocks.slice(1)) {
        const [x, y] = toPixels(start, start)
        add(layer, 'path', { d: `M${x},${top}v${side}M${left},${y}h${side}`, stroke: '#fff', 'stroke-width': 1.5 })
      }
    },
  }
}
