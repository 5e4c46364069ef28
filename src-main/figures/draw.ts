import * as Plot from '@observablehq/plot'
import { namespaces, range, select } from 'd3'
import { printable } from './format.ts'
import { drawBars } from './kinds/bars.ts'
import { drawBoxes } from './kinds/boxes.ts'
import { add, type Canvas, type Drawing, type Target } from './kinds/drawing.ts'
import { drawHeatmap } from './kinds/heatmap.ts'
import { drawIntervals } from './kinds/intervals.ts'
import { drawLines } from './kinds/lines.ts'
import { drawScatter } from './kinds/scatter.ts'
import { fontSize, wrap } from './layout.ts'
import { layOutLegend } from './legend.ts'
import { seriesStyles } from './palette.ts'
import type { Figure, FigureOf, Panel } from './types.ts'

interface DrawnFigure {
  svg: SVGSVGElement
  height: number
  /** In pixels. */
  targets: Target[]
}

const leastPanelWidth = 250

/** Draws for both screen and export. Text takes the page's colour, so one drawing suits light and dark. */
export function drawFigure(figure: Figure, document: Document, width: number): DrawnFigure {
  const styles = seriesStyles([...(figure.palette ?? []), ...seriesOf(figure)])
  // Beside trends, dashes mean a trend and nothing else.
  const isSolid = panelsOf(figure).some((panel) => panel.kind === 'lines' && panel.trends?.length)
  const canvas: Canvas = { width, styleOf: isSolid ? (series) => ({ ...styles(series), dash: undefined }) : styles }
  return figure.kind === 'panels' ? drawPanels(figure, document, canvas) : drawPanel(figure, document, canvas)
}

function isEmpty(figure: Figure): boolean {
  return panelsOf(figure).every((panel) => {
    if (panel.kind === 'heatmap') return panel.labels.length === 0
    return 'points' in panel ? panel.points.every((point) => point.mean === null) : seriesOf(panel).length === 0
  })
}

function drawPanel(figure: Panel, document: Document, canvas: Canvas): DrawnFigure {
  const { plot, targets, legend = [], annotate } = drawingOf(figure, canvas)
  const key = layOutLegend(canvas.sharesLegend ? [] : legend, canvas, figure.kind === 'lines')
  const height = Math.round(plot.height + key.height)
  const svg = Plot.plot({ ...plot, document, width: canvas.width, height, marginTop: plot.marginTop + key.height })

  // Plot's own style sheet and labels would be repeated in every figure of a page.
  const root = select(svg as SVGSVGElement)
    .attr('class', null)
    .attr('font-size', fontSize)
    .attr('font-family', null)
  root.select('style').remove()
  root.selectAll('[aria-label]').attr('aria-label', null)

  const [x, y] = [svg.scale('x'), svg.scale('y')]
  const toPixels = (dataX: number, dataY: number): [number, number] => [x?.apply(dataX), y?.apply(dataY)]
  annotate?.(root.append('g').attr('text-anchor', 'start'), toPixels)
  key.draw(root)
  return {
    svg: svg as SVGSVGElement,
    height,
    targets: targets.map((target) => ({
      ...target,
      title: printable(target.title),
      x: x!.apply(target.x),
      y: y!.apply(target.y),
      fromX: target.fromX === undefined ? undefined : x!.apply(target.fromX),
    })),
  }
}

/** A grid under one legend. Each panel has its own scales. */
function drawPanels(figure: FigureOf<'panels'>, document: Document, canvas: Canvas): DrawnFigure {
  const { panels } = figure
  const root = select(document.createElementNS(namespaces.svg, 'svg') as SVGSVGElement)
  const key = layOutLegend(seriesOf(figure).filter(Boolean), canvas, panels[0]?.kind === 'lines')
  key.draw(root)
  const rowCount = Math.ceil(panels.length / Math.max(1, Math.floor(canvas.width / leastPanelWidth)))
  const columns = Math.ceil(panels.length / rowCount) || 1
  const width = Math.floor(canvas.width / columns)
  const targets: Target[] = []
  let bottom = key.height
  for (const start of range(0, panels.length, columns)) {
    const top = bottom
    const row = panels.slice(start, start + columns)
    const titles = row.map(({ title }) => wrap(title, width - 24))
    const y = top + Math.max(...titles.map((lines) => lines.length)) * 15 + 6
    for (const [column, panel] of row.entries()) {
      const x = column * width
      for (const [index, line] of titles[column].entries()) {
        const place = { x: x + width / 2 + 8, y: top + 19 + index * 15 }
        add(root, 'text', { ...place, 'text-anchor': 'middle', 'font-weight': 600 }).text(line)
      }
      const drawn = drawPanel(panel, document, { ...canvas, width, sharesLegend: true })
      add(root, 'g', { transform: `translate(${x},${y})` }).append(() => drawn.svg)
      bottom = Math.max(bottom, y + drawn.height)
      for (const { fromX, ...target } of drawn.targets) {
        const title = `${target.title}, ${printable(panel.title)}`
        targets.push({ ...target, title, x: target.x + x, y: target.y + y, fromX: fromX && fromX + x })
      }
    }
  }
  root.attr('width', canvas.width).attr('height', bottom).attr('viewBox', `0 0 ${canvas.width} ${bottom}`)
  return { svg: root.attr('fill', 'currentColor').attr('font-size', fontSize).node()!, height: bottom, targets }
}

function panelsOf(figure: Figure): Panel[] {
  return figure.kind === 'panels' ? figure.panels : [figure]
}

function seriesOf(figure: Figure): string[] {
  const marks = panelsOf(figure).flatMap((panel): { series: string }[] => {
    if (panel.kind === 'heatmap') return []
    return 'points' in panel ? panel.points : 'bars' in panel ? panel.bars : 'dots' in panel ? panel.dots : panel.boxes
  })
  return [...new Set(marks.map((mark) => mark.series))]
}

function drawingOf(figure: Panel, canvas: Canvas): Drawing {
  if (isEmpty(figure)) {
    const marks = [Plot.text(['Nothing to draw'], { frameAnchor: 'middle', fillOpacity: 0.78 })]
    return { plot: { height: 120, marginTop: 0, marks }, targets: [] }
  }
  switch (figure.kind) {
    case 'lines':
      return drawLines(figure, canvas)
    case 'intervals':
      return drawIntervals(figure, canvas)
    case 'bars':
      return drawBars(figure, canvas)
    case 'boxes':
      return drawBoxes(figure, canvas)
    case 'heatmap':
      return drawHeatmap(figure, canvas)
    case 'scatter':
      return drawScatter(figure, canvas)
  }
}
