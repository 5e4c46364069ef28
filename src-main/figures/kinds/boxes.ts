import * as Plot from '@observablehq/plot'
import { group } from 'd3'
import { formatNumber } from '../format.ts'
import type { FigureOf } from '../types.ts'
import { categoryRows, distinct, grid, ofSeries, symbolOf, xAxis, type Canvas, type Drawing } from './drawing.ts'

const thickness = 16

/** A box spans the quartiles, its whiskers span all values, and the series' symbol stands at the median. */
export function drawBoxes(figure: FigureOf<'boxes'>, { width, styleOf }: Canvas): Drawing {
  const { frame, placed, rowHeight, dividers } = categoryRows(figure.boxes, thickness, 14, width)
  const half = (thickness - 5) / 2 / rowHeight
  const ticks = Math.max(3, (width - frame.marginLeft!) / 80)
  const series = distinct(placed, (box) => box.series)

  return {
    plot: {
      ...frame,
      marginRight: 20,
      x: { type: 'linear', inset: 12 },
      marks: [
        ...frame.marks,
        Plot.gridX({ ...grid, ticks }),
        xAxis(figure.xLabel, { ticks }),
        dividers,
        [...group(placed, (box) => box.series)].map(([name, boxes]) => {
          const style = styleOf(name)
          const line = { stroke: style.colour, strokeWidth: 1.2, ...ofSeries(name) }
          const across = { y1: ({ y }: { y: number }) => y - half, y2: ({ y }: { y: number }) => y + half }
          return [
            Plot.ruleY(boxes, { y: 'y', x1: 'min', x2: 'q1', ...line }),
            Plot.ruleY(boxes, { y: 'y', x1: 'q3', x2: 'max', ...line }),
            Plot.rect(boxes, { x1: 'q1', x2: 'q3', ...across, fill: style.colour, fillOpacity: 0.15, ...line }),
            Plot.ruleX(boxes, { x: 'median', ...across, ...line }),
            Plot.dot(boxes, { y: 'y', x: 'median', r: 3.6, ...symbolOf(style), ...ofSeries(name) }),
          ]
        }),
      ],
    },
    legend: series.length > 1 && placed.some((box) => box.series !== box.category) ? series : [],
    targets: placed.map(({ category, series, q1, median, q3, n, y, selection }) => ({
      x: median,
      y,
      series,
      title: [...new Set([series, category])].join(', '),
      detail: `Median ${formatNumber(median)}, quartiles ${formatNumber(q1)} and ${formatNumber(q3)}, n = ${n}`,
      selection,
    })),
  }
}
