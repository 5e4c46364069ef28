import * as Plot from '@observablehq/plot'
import { group } from 'd3'
import { formatNumber } from '../format.ts'
import { safeColours } from '../palette.ts'
import type { FigureOf } from '../types.ts'
import { categoryRows, distinct, grid, ofSeries, symbolOf, xAxis, type Canvas, type Drawing } from './drawing.ts'

/** Categories run down the side. `xLabel` names the values. */
export function drawBars(figure: FigureOf<'bars'>, { width, styleOf }: Canvas): Drawing {
  const series = distinct(figure.bars, (bar) => bar.series)
  const isSingle = distinct(figure.bars, (bar) => bar.category).length === figure.bars.length
  const thickness = isSingle ? 15 : 10
  const { frame, placed, rowHeight } = categoryRows(figure.bars, thickness, 9, width)
  const hasLegend = series.length > 1 && placed.some((bar) => bar.series !== bar.category)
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
        // In grey, only the symbol after a bar tells its series.
        (hasLegend ? series : []).map((name) =>
          Plot.dot(
            placed.filter((bar) => bar.series === name),
            { x: 'value', y: 'y', dx: 8, r: 3, ...symbolOf(styleOf(name)), ...ofSeries(name) },
          ),
        ),
        Plot.ruleX([0], { strokeOpacity: 0.4 }),
      ],
    },
    legend: hasLegend ? series : [],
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
