import * as Plot from '@observablehq/plot'
import { extent, group, least, scaleSequential, sort } from 'd3'
import { formatNumber } from '../format.ts'
import { shorten, textWidth } from '../layout.ts'
import { safeColours } from '../palette.ts'
import type { FigureOf } from '../types.ts'
import { add, distinct, grid, ofSeries, surface, symbolOf, xAxis, yAxis, type Canvas, type Drawing } from './drawing.ts'
import { drawRamp, ramp } from './ramp.ts'

const outline = { stroke: 'currentColor', strokeOpacity: 0.3, strokeWidth: 0.6 }

export function drawScatter(figure: FigureOf<'scatter'>, { width, styleOf }: Canvas): Drawing {
  const { valueLabel, map } = figure
  const series = distinct(figure.dots, (dot) => dot.series)
  const [low = 0, high = 1] = extent(figure.dots, (dot) => dot.value)
  const shade = scaleSequential([low, high], ramp).unknown('#7d828e')
  const height = Math.min(440, 120 + width * 0.55)
  const radius = figure.dots.length > 200 ? 3.4 : 4.4
  const marginLeft = map ? 24 : 60
  const marginBottom = map ? 24 : 46

  return {
    plot: {
      height,
      marginTop: valueLabel ? 34 : 12,
      marginBottom,
      marginLeft,
      marginRight: 12,
      x: { type: 'linear', inset: 14 },
      y: { type: 'linear', inset: 14 },
      marks: [
        map ? Plot.frame(grid) : [Plot.gridX({ ...grid, ticks: width / 90 }), Plot.gridY({ ...grid, ticks: 5 })],
        xAxis(figure.xLabel, map ? { ticks: [], labelOffset: 20 } : { ticks: width / 90 }),
        yAxis(figure.yLabel, { ticks: map ? [] : 5 }),
        [
          ...group(
            sort(figure.dots, (dot) => dot.value),
            (dot) => dot.series,
          ),
        ].map(([name, dots]) => {
          const plain = series.length === 1 && !figure.palette
          return Plot.dot(dots, {
            x: 'x',
            y: 'y',
            r: radius,
            ...(plain || valueLabel
              ? { fill: valueLabel ? (dot) => shade(dot.value) : safeColours[0], ...outline }
              : symbolOf(styleOf(name))),
            opacity: (dot) => (dot.faded ? 0.12 : 0.92),
            ...ofSeries(name),
          })
        }),
      ],
      color: { type: 'identity' },
      opacity: { type: 'identity' },
    },
    legend: series.length > 1 && !valueLabel ? series : [],
    targets: figure.dots.map(({ x, y, series, title, value, selection }) => {
      const values = [
        ...(map ? [] : [`${figure.xLabel}: ${formatNumber(x)}`, `${figure.yLabel}: ${formatNumber(y)}`]),
        ...(valueLabel && value !== undefined ? [`${valueLabel}: ${formatNumber(value)}`] : []),
      ]
      return { x, y, series, title, detail: values.join('\n') || series, selection }
    }),
    annotate(layer, toPixels) {
      if (valueLabel) drawRamp(layer, valueLabel, [low, high], marginLeft)
      const labelled = figure.dots.flatMap(({ x, y, label }) =>
        label ? { at: toPixels(x, y), text: shorten(label, width * 0.4) } : [],
      )
      const spots = figure.dots.map(({ x, y }) => toPixels(x, y))
      const taken = labelled.map(({ at: [x, y] }) => ({ x: x - 7, y, width: 14 }))
      for (const {
        at: [x, y],
        text,
      } of labelled) {
        const size = textWidth(text)
        const places = [0, -15, 15, -30, 30, -45, 45]
          .flatMap((dy) => [x + 11, x - 11 - size].map((left) => ({ x: left, y: y + dy, width: size })))
          .filter(
            (place) =>
              place.x >= marginLeft && place.x + size <= width && place.y > 8 && place.y < height - marginBottom,
          )
        const free = places.filter((a) =>
          taken.every((b) => Math.abs(a.y - b.y) >= 14 || a.x > b.x + b.width || b.x > a.x + a.width),
        )
        // Near its dot, and over few others.
        const place = least(
          free,
          (a) =>
            Math.abs(a.y - y) / 10 +
            spots.filter(([dotX, dotY]) => Math.abs(dotY - a.y) < 10 && dotX > a.x - 4 && dotX < a.x + size + 4).length,
        )
        add(layer, 'circle', { cx: x, cy: y, r: radius + 3, fill: 'none', stroke: 'currentColor', 'stroke-width': 1.3 })
        if (!place) continue
        taken.push(place)
        const right = place.x > x
        add(layer, 'text', {
          x: right ? place.x : place.x + size,
          y: place.y,
          dy: '0.32em',
          'text-anchor': right ? 'start' : 'end',
          'font-weight': 600,
          style: `paint-order:stroke;stroke:${surface};stroke-width:4px;stroke-linejoin:round`,
        }).text(text)
      }
    },
  }
}
