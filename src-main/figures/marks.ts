// Which cells of a table stand out. Every format and screen shows the best in bold, and a significant one with a star.
import { max } from 'd3'
import { isEstimate } from './format.ts'
import type { Cell, Row } from './types.ts'

export function isSignificant(p: number | null | undefined): boolean {
  return typeof p === 'number' && p < 0.05
}

/** The keys with the highest value. There is none unless some value is lower. */
export function highest<Key>(keys: Key[], cellOf: (key: Key) => Cell | undefined): Key[] {
  const values = keys.map(cellOf).map((cell) => (isEstimate(cell) ? cell.mean : cell))
  const numbers = values.filter((value) => typeof value === 'number')
  const top = max(numbers)!
  // Means of the same scores in another order can differ by rounding.
  const isTop = (value: Cell | undefined): boolean => typeof value === 'number' && top - value < 1e-12
  return numbers.every(isTop) ? [] : keys.filter((_, index) => isTop(values[index]))
}

/** Marks the highest cell of each of these columns, among the rows that compete. */
export function withBest<Own extends Row>(rows: Own[], keys: string[], competes = (_row: Own): boolean => true): Own[] {
  const winners = keys.map((key) => highest(rows.filter(competes), ({ cells }) => cells[key]))
  return rows.map((row) => {
    const best = keys.filter((_, index) => winners[index].includes(row))
    return best.length > 0 ? { ...row, best } : row
  })
}
