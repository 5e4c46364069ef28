import * as Plot from '@observablehq/plot'
import { group } from 'd3'
import { formatNumber } from '../format.ts'
import { safeColours } from '../palette.ts'
import type { FigureOf } from '../types.ts'
import { categoryRows, distinct, grid, ofSeries, xAxis, type Canvas, type Drawing } from './drawing.ts'

/** Categories run down the side. `xLabel` names the values. */
export function drawBars(figure: FigureOf<'bars'>, { width, styleOf }: Canvas): Drawing {
  const rows = [...group(figure.bars, (bar) => bar.category)]
  const series = distinct(figure.bars, (bar) => bar.series)
  const deepest = Math.max(1, ...rows.map(([, bars]) => bars.length))
  const thickness = deepest === 1 ? 15 : 9
  const rowHeight = deepest * thickness + 9
  const placed = rows.flatMap(([, bars], row) =>
    bars.map((bar, index) => ({ ...bar, y: row + ((index - (bars.length - 1) / 2) * thickness) / rowHeight })),
  )
  const frame = categoryRows(rows, rowHeight, width)
  const half = (thickness - 1) / 2 / rowHeight
  const counts = placed.every((bar) => Number.isInteger(bar.value))
  const room = Math.max(2, (width - frame.marginLeft!) / 80)
  const ticks = counts ? Math.min(room, Math.max(1, ...placed.map((bar) => Math.abs(bar.value)))) : room

  return {
    plot: {
      ...frame,
      marginRight: 20,
      // A domain of zero width would stretch bars of zero over the whole frame.
      x: {
        type: 'linear',
        zero: true,
        nice: ticks,
        domain: placed.every((bar) => bar.value === 0) ? [0, 1] : undefined,
      },
      marks: [
        ...frame.marks,
        Plot.gridX({ ...grid, ticks }),
        xAxis(figure.xLabel, { ticks }),
        [...group(placed, (bar) => bar.series)].map(([name, bars]) =>
          Plot.rect(bars, {
            x1: 0,
            x2: 'value',
            y1: (bar) => bar.y - half,
            y2: (bar) => bar.y + half,
            fill: series.length === 1 && !figure.palette ? safeColours[0] : styleOf(name).colour,
            rx: 1.5,
            ...ofSeries(name),
          }),
        ),
        Plot.ruleX([0], { strokeOpacity: 0.4 }),
      ],
    },
    legend: series.length > 1 && placed.some((bar) => bar.series !== bar.category) ? series : [],
    targets: placed.map(({ category, series, value, y, selection }) => ({
      fromX: 0,
      x: value,
      y,
      series,
      title: category,
      detail: `${series || figure.xLabel}: ${formatNumber(value)}`,
      selection,
    })),
  }
}
