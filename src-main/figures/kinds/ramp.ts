// The continuous colour scale. Its lightness rises steadily, so it reads the same in grey.
import { format, interpolateViridis, range } from 'd3'
import { printable } from '../format.ts'
import { textWidth } from '../layout.ts'
import { add, type Layer } from './drawing.ts'

export const ramp = (share: number): string => interpolateViridis(0.08 + share * 0.88)

/** Its key, in one line at the top. */
export function drawRamp(layer: Layer, label: string, [low, high]: [number, number], left: number): void {
  const [from, to] = [low, high].map(format('.3~g'))
  const start = left + textWidth(`${label}  ${from}`) + 12
  const write = (text: string, x: number, anchor: string): unknown =>
    add(layer, 'text', { x, y: 15, 'text-anchor': anchor, 'fill-opacity': 0.78 }).text(text)
  write(printable(label), left, 'start')
  write(from, start - 6, 'end')
  write(to, start + 102, 'start')
  for (const step of range(24)) {
    add(layer, 'rect', { x: start + step * 4, y: 7, width: 4.5, height: 8, fill: ramp(step / 23) })
  }
}
