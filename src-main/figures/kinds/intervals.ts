import * as Plot from '@observablehq/plot'
import { group } from 'd3'
import { formatCell } from '../format.ts'
import { textWidth } from '../layout.ts'
import type { FigureOf } from '../types.ts'
import { add, categoryRows, distinct, grid, ofSeries, symbolOf, xAxis, type Canvas, type Drawing } from './drawing.ts'

export function drawIntervals(figure: FigureOf<'intervals'>, { width, styleOf }: Canvas): Drawing {
  const isSingle = distinct(figure.points, (point) => point.category).length === figure.points.length
  const { frame, placed, dividers } = categoryRows(figure.points, 11, isSingle ? 15 : 16, width)
  // As in a forest plot, the figures stand beside their rows where there is room.
  const figures = isSingle && width >= 560 ? placed.map((point) => formatCell(point)) : []
  const marginRight = Math.max(0, ...figures.map((text) => textWidth(text) + 8)) + 20
  const ticks = Math.max(3, (width - marginRight - frame.marginLeft!) / 90)
  const series = distinct(placed, (point) => point.series)

  return {
    plot: {
      ...frame,
      marginRight,
      x: { type: 'linear', inset: 12, domain: figure.domain },
      marks: [
        ...frame.marks,
        Plot.gridX({ ...grid, ticks }),
        xAxis(figure.xLabel, { ticks }),
        dividers,
        figure.baseline === undefined ? null : Plot.ruleX([figure.baseline], { strokeOpacity: 0.55 }),
        [...group(placed, (point) => point.series)].map(([name, points]) => {
          const style = styleOf(name)
          return [
            Plot.ruleY(points, {
              y: 'y',
              x1: 'low',
              x2: 'high',
              stroke: style.colour,
              strokeWidth: 2,
              strokeLinecap: 'round',
              ...ofSeries(name),
            }),
            Plot.dot(points, { y: 'y', x: 'mean', r: 4.2, ...symbolOf(style), ...ofSeries(name) }),
          ]
        }),
      ],
    },
    legend:
      series.length > 1 && placed.some((point) => !isSingle || !point.category.startsWith(point.series)) ? series : [],
    targets: placed.flatMap((point) => {
      if (point.mean === null) return []
      const title = [...new Set([point.series, point.category])].filter(Boolean).join(', ')
      const detail = `${formatCell(point)}, n = ${point.n}`
      return { x: point.mean, y: point.y, series: point.series, title, detail, selection: point.selection }
    }),
    annotate(layer, toPixels) {
      layer.attr('text-anchor', 'end').attr('fill-opacity', 0.78).attr('font-variant', 'tabular-nums')
      for (const [row, text] of figures.entries()) {
        add(layer, 'text', { x: width - 2, y: toPixels(0, row)[1], dy: '0.32em' }).text(text)
      }
    },
  }
}
