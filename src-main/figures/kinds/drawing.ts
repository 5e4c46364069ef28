import * as Plot from '@observablehq/plot'
import { group, range, type Selection as Nodes, type SymbolType } from 'd3'
import { printable } from '../format.ts'
import { shorten, textWidth, wrap } from '../layout.ts'
import type { SeriesStyle } from '../palette.ts'
import type { Selection } from '../types.ts'

export type Layer = Nodes<SVGGElement, unknown, null, undefined>
type ToPixels = (x: number, y: number) => [number, number]

export interface Canvas {
  width: number
  styleOf: (series: string) => SeriesStyle
  /** True for one of several panels. */
  sharesLegend?: boolean
}

/** A mark that says what it is when pointed at, and may open what lies behind it. Positions are in data units. */
export interface Target {
  x: number
  y: number
  /** Where a bar starts. */
  fromX?: number
  series: string
  title: string
  detail: string
  selection?: Selection
}

/** What one kind of figure puts on the canvas. */
export interface Drawing {
  plot: Plot.PlotOptions & { height: number; marginTop: number }
  targets: Target[]
  /** For series that are not labelled directly. */
  legend?: string[]
  /** Draws what needs to know pixel positions. */
  annotate?: (layer: Layer, toPixels: ToPixels) => void
}

export const grid = { stroke: 'currentColor', strokeOpacity: 0.09 }
const axis = {
  tickSize: 0,
  tickPadding: 8,
  labelArrow: false,
  labelAnchor: 'center',
  fillOpacity: 0.78,
  tickFormat: ',~f',
} as const

export function xAxis(label: string, options: Plot.AxisXOptions = {}): Plot.Markish {
  return Plot.axisX({ ...axis, label: printable(label) || null, labelOffset: 40, ...options })
}

export function yAxis(label: string, options: Plot.AxisYOptions = {}): Plot.Markish {
  return Plot.axisY({ ...axis, label: printable(label) || null, ...options })
}

/** The page's own colour. */
export const surface = 'var(--surface,#fff)'

export function symbolOf({ colour, symbol, isHollow }: SeriesStyle): {
  symbol: SymbolType
  fill: string
  stroke: string
  strokeWidth: number
} {
  return { symbol, fill: isHollow ? surface : colour, stroke: colour, strokeWidth: isHollow ? 1.2 : 0.4 }
}

export function seriesKey(series: string): string {
  return encodeURIComponent(printable(series))
}

/** Names a mark's series, so that a page can bring one series forward. */
export function ofSeries(series: string): { render: Plot.RenderFunction } {
  return {
    render(index, scales, values, dimensions, context, next) {
      const element = next!(index, scales, values, dimensions, context)
      element?.setAttribute('data-series', seriesKey(series))
      return element
    },
  }
}

const mostNameLines = 8

/** Lays out one row per category, at y = 0, 1, 2 from the top. A row's marks are `step` pixels apart. */
export function categoryRows<Mark extends { category: string }>(
  marks: Mark[],
  step: number,
  padding: number,
  width: number,
): {
  frame: Drawing['plot'] & { marks: Plot.Markish[] }
  placed: (Mark & { y: number })[]
  rowHeight: number
  /** Lines between the rows, if any has several marks. */
  dividers: Plot.Markish
} {
  const rows = [...group(marks, (mark) => mark.category)]
  const room = width * 0.38
  const names = rows.map(([category]) => wrap(shorten(category, room * mostNameLines * 0.7), room))
  const deepest = Math.max(1, ...rows.map(([, own]) => own.length))
  const rowHeight = Math.max(deepest * step + padding, ...names.map((lines) => lines.length * 13 + 8))
  const nameOf = (row: number): string => names[row].join('\n')
  return {
    frame: {
      height: rows.length * rowHeight + 52,
      marginTop: 6,
      marginBottom: 46,
      marginLeft: Math.max(0, ...names.flat().map((line) => textWidth(line))) + 16,
      y: { type: 'linear', domain: [rows.length - 0.5, -0.5] },
      marks: [
        yAxis('', { ticks: [...names.keys()], tickFormat: nameOf, fillOpacity: 1, tickPadding: 12, lineHeight: 1.08 }),
      ],
    },
    placed: rows.flatMap(([, own], row) =>
      own.map((mark, index) => ({ ...mark, y: row + ((index - (own.length - 1) / 2) * step) / rowHeight })),
    ),
    rowHeight,
    dividers: deepest > 1 ? Plot.ruleY(range(0.5, rows.length - 1), grid) : null,
  }
}

/** Appends an SVG element with these attributes. */
export function add(parent: Pick<Layer, 'append'>, tag: string, attributes: Record<string, string | number>): Layer {
  const element = parent.append<SVGGElement>(tag)
  for (const [name, value] of Object.entries(attributes)) element.attr(name, value)
  return element
}

export function distinct<Item>(items: Item[], read: (item: Item) => string): string[] {
  return [...new Set(items.map(read))]
}
