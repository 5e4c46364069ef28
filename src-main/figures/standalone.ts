import { extent, namespaces, select } from 'd3'
import { drawFigure } from './draw.ts'
import { printable } from './format.ts'
import { add, distinct } from './kinds/drawing.ts'
import { wrap } from './layout.ts'
import type { Figure, FigureOf } from './types.ts'

/** In print, the drawings' type is then 7.2 points. */
export const pointsPerPixel = 0.6
/** One column of a two-column paper is 3.25 inches wide, and both are 6.75. */
export const pageWidths = { column: 390, text: 810 }
export const ink = { text: '#1b1c22', muted: '#4b4e58' }
const margin = 4
const tallest = 760

export interface FigurePage {
  svg: SVGSVGElement
  /** In pixels. */
  width: number
  height: number
}

/** The figure at its size in print, dark on white, under its title and subject. It needs nothing outside itself. */
export function standaloneFigure(figure: Figure, document: Document, { withCaption = true } = {}): FigurePage {
  const page = select(document.createElementNS(namespaces.svg, 'svg') as SVGSVGElement)
  page.append('title').text(printable(figure.title))
  const background = add(page, 'rect', { fill: '#fff' })

  let width = figure.kind === 'panels' ? pageWidths.text : pageWidths.column
  let drawn = drawFigure(figure, document, width - 2 * margin)
  if (drawn.height > tallest && figure.kind === 'intervals') {
    width = pageWidths.text
    drawn = drawFigure(inTwoColumns(figure), document, width - 2 * margin)
  }

  let y = 0
  const write = (text: string, size: number, weight: number, colour: string): void => {
    for (const line of wrap(text, width - 2 * margin, size)) {
      y += size * 1.3
      add(page, 'text', { x: margin, y, 'font-size': size, 'font-weight': weight, fill: colour }).text(line)
    }
  }
  write(figure.title, 13, 600, ink.text)
  if (figure.subject) write(figure.subject, 11, 400, ink.muted)
  add(page, 'g', { transform: `translate(${margin},${y + 8})` }).append(() => drawn.svg)
  y += drawn.height + 8
  if (withCaption) write(figure.caption, 11, 400, ink.muted)

  const height = Math.round(y + margin + 2)
  background.attr('width', width).attr('height', height)
  // Drawing programs know neither the page's colours nor CSS variables.
  page.selectAll('[fill^="var("]').attr('fill', '#fff')
  page
    .attr('xmlns', namespaces.svg)
    .attr('width', `${(width * pointsPerPixel).toFixed(1)}pt`)
    .attr('height', `${(height * pointsPerPixel).toFixed(1)}pt`)
    .attr('viewBox', `0 0 ${width} ${height}`)
    .attr('color', ink.text)
    .attr('font-family', 'Inter, Helvetica, Arial, sans-serif')
  return { svg: page.node()!, width, height }
}

/** For a figure with more rows than a page holds. Both halves have the same scale. */
function inTwoColumns(figure: FigureOf<'intervals'>): Figure {
  const categories = distinct(figure.points, ({ category }) => category)
  const left = new Set(categories.slice(0, Math.ceil(categories.length / 2)))
  const [least = 0, most = 1] = extent(
    [...figure.points.flatMap(({ low, mean, high }) => [low, mean, high]), figure.baseline],
    (value) => value,
  )
  const halves = Map.groupBy(figure.points, ({ category }) => left.has(category))
  const panels = [...halves.values()].map((points) => ({ ...figure, title: '', points, domain: [least, most] }))
  return { ...figure, kind: 'panels', panels }
}
