import type { Cell, Column, Estimate, Row, Table } from './types.ts'

export type Format = Column['format']

/** Stands for a number that does not apply, or that the data cannot define. */
const dash = '–'

export function isEstimate(cell: Cell | undefined): cell is Estimate {
  return typeof cell === 'object' && cell !== null
}

export function formatNumber(value: number | null, format?: Format): string {
  if (value === null || !Number.isFinite(value)) return dash
  switch (format) {
    case 'score':
      return fixed(value, 4)
    case 'decimal':
      return fixed(value, 2)
    case 'percent':
      return `${fixed(value * 100, value > 0 && value < 0.01 ? 2 : 1)}%`
    case 'count':
      return Math.round(value).toLocaleString('en-US')
    case 'p':
      return value < 0.001 ? value.toExponential(1) : value.toFixed(value < 0.1 ? 4 : 2)
    case undefined:
      if (Number.isInteger(value)) return String(value)
      return Math.abs(value) < 0.001 ? value.toPrecision(2) : fixed(value, Math.abs(value) < 1 ? 4 : 2)
  }
}

/** A mean of too few units for an interval stands alone. */
export function cellParts(cell: Cell | undefined, format?: Format): { value: string; interval?: string } {
  if (cell === undefined) return { value: dash }
  if (typeof cell === 'string') return { value: printable(cell) }
  if (!isEstimate(cell)) return { value: formatNumber(cell, format) }
  if (cell.mean === null) return { value: dash }
  const shared = format ?? (Math.max(Math.abs(cell.low ?? 0), Math.abs(cell.mean)) < 1 ? 'score' : 'decimal')
  const [mean, low, high] = [cell.mean, cell.low, cell.high].map((value) => formatNumber(value, shared))
  return cell.low === null ? { value: mean } : { value: mean, interval: `[${low}, ${high}]` }
}

export function formatCell(cell: Cell | undefined, format?: Format): string {
  const { value, interval } = cellParts(cell, format)
  return interval ? `${value} ${interval}` : value
}

export interface ShownCell {
  value: string
  interval?: string
  isBest: boolean
  /** Follows the value of a significant cell, and is otherwise empty. */
  star: '*' | ''
}

/** What every format and screen shows of a table's cell. */
export function shownCell({ cells, format, best, significant }: Row, column: Column): ShownCell {
  return {
    ...cellParts(cells[column.key], column.format ?? format),
    isBest: best?.includes(column.key) ?? false,
    star: significant?.includes(column.key) ? '*' : '',
  }
}

/** Numbers are set flush right. */
export function isNumeric(table: Table, key: string): boolean {
  return table.rows.some(({ cells }) => cells[key] !== undefined && typeof cells[key] !== 'string')
}

export function counted(count: number, noun: string): string {
  return `${formatNumber(count, 'count')} ${noun}${count === 1 ? '' : 's'}`
}

/** One line with no control character: those are illegal in XML, and are commands to a terminal. */
export function printable(text: string): string {
  return text.replace(/[\t\n\r]+/g, ' ').replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
}

/** A title or id as part of a file's name. */
export function slug(text: string, length = 60): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['untitled']
  return [...words.join('-')].slice(0, length).join('')
}

function fixed(value: number, digits: number): string {
  return value.toFixed(digits).replace(/^-(?=[0.]+$)/, '')
}

/** A score from 1 to 5, whole or expected. */
export function formatScore(score: number | null | undefined): string {
  return typeof score === 'number' ? String(Number(score.toFixed(2))) : 'NA'
}
