import { DOMParser } from 'linkedom'
import { standaloneFigure } from '../../figures/standalone.ts'
import type { Figure } from '../../figures/types.ts'

export function figureToSvg(figure: Figure): string {
  return `${standaloneFigure(figure, svgDocument()).svg.outerHTML}\n`
}

export function svgDocument(): Document {
  return new DOMParser().parseFromString('<svg/>', 'image/svg+xml') as unknown as Document
}
