import { namespaces, select } from 'd3'
import { drawFigure } from './draw.ts'
import { printable } from './format.ts'
import { add } from './kinds/drawing.ts'
import { wrap } from './layout.ts'
import type { Figure } from './types.ts'

const width = 800
const margin = 20

/** The figure with its title and caption, dark on white, needing nothing outside itself. */
export function standaloneFigure(figure: Figure, document: Document): SVGSVGElement {
  const inner = width - 2 * margin
  const page = select(document.createElementNS(namespaces.svg, 'svg') as SVGSVGElement)
  page.append('title').text(printable(figure.title))
  add(page, 'rect', { width: '100%', height: '100%', fill: '#fff' })

  let y = margin - 6
  const write = (text: string, size: number, weight: number, colour: string): void => {
    for (const line of wrap(text, inner, size)) {
      y += size * 1.4
      add(page, 'text', { x: margin, y, 'font-size': size, 'font-weight': weight, fill: colour }).text(line)
    }
  }
  write(figure.title, 15, 600, '#1b1c22')
  const { svg, height } = drawFigure(figure, document, inner)
  page
    .append(() => svg)
    .attr('x', margin)
    .attr('y', y + 12)
  y += height + 16
  write(figure.caption, 11, 400, '#5d606c')

  const total = Math.round(y + margin)
  return page
    .attr('xmlns', namespaces.svg)
    .attr('width', width)
    .attr('height', total)
    .attr('viewBox', `0 0 ${width} ${total}`)
    .attr('color', '#1b1c22')
    .attr('font-family', 'Inter, Helvetica, Arial, sans-serif')
    .node()!
}
