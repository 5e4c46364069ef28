import { symbol } from 'd3'
import { add, symbolOf, type Canvas, type Layer } from './kinds/drawing.ts'
import { textWidth, wrap } from './layout.ts'

const lineHeight = 15

/** Whole names, in as many lines as they need. `withLines` shows each series' dashes behind its symbol. */
export function layOutLegend(
  legend: string[],
  { width, styleOf }: Canvas,
  withLines: boolean,
): { height: number; draw(parent: Pick<Layer, 'append'>): void } {
  const indent = withLines ? 40 : 18
  let [x, y, height] = [0, 0, 0]
  const entries = legend.map((series) => {
    const lines = wrap(series, width - indent)
    const size = indent + Math.max(...lines.map((line) => textWidth(line)))
    if (x > 0 && x + size > width) [x, y] = [0, height]
    height = Math.max(height, y + lines.length * lineHeight + 3)
    x += size + 10
    return { style: styleOf(series), lines, x: x - size - 10, y }
  })
  return {
    height,
    draw(parent) {
      for (const { style, lines, x, y } of entries) {
        const item = add(parent, 'g', { transform: `translate(${x},${y + 9})`, 'text-anchor': 'start' })
        const dashes = { stroke: style.colour, 'stroke-width': 1.8, 'stroke-dasharray': style.dash ?? 'none' }
        if (withLines) add(item, 'path', { d: 'M0,0h35', ...dashes })
        const { fill, stroke, strokeWidth } = symbolOf(style)
        const shape = { d: symbol(style.symbol, 48)()!, transform: `translate(${(indent - 5) / 2},0)` }
        add(item, 'path', { ...shape, fill, stroke, 'stroke-width': strokeWidth })
        for (const [index, line] of lines.entries())
          add(item, 'text', { x: indent, y: index * lineHeight, dy: '0.32em' }).text(line)
      }
    },
  }
}
