import * as Plot from '@observablehq/plot'
import type { Selection as Nodes } from 'd3'
import { printable } from '../format.ts'
import { shorten, textWidth } from '../layout.ts'
import type { SeriesStyle } from '../palette.ts'
import type { Selection } from '../types.ts'

export type Layer = Nodes<SVGGElement, unknown, null, undefined>
type ToPixels = (x: number, y: number) => [number, number]

export interface Canvas {
  width: number
  styleOf: (series: string) => SeriesStyle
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

/** The frame of a figure with one row per category, at y = 0, 1, 2 from the top. */
export function categoryRows(
  rows: [category: string, unknown][],
  rowHeight: number,
  width: number,
): Drawing['plot'] & { marks: Plot.Markish[] } {
  const names = rows.map(([category]) => shorten(category, width * 0.36))
  return {
    height: rows.length * rowHeight + 52,
    marginTop: 6,
    marginBottom: 46,
    marginLeft: Math.max(0, ...names.map((name) => textWidth(name))) + 16,
    y: { type: 'linear', domain: [rows.length - 0.5, -0.5] },
    marks: [
      yAxis('', { ticks: [...names.keys()], tickFormat: (row: number) => names[row], fillOpacity: 1, tickPadding: 12 }),
    ],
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
