import { union } from 'd3'
import { text, type Cell, type Column, type Heading } from './table.ts'

/** As reports show it. */
type Value = string | number

/** A condition's name and its value of each swept key. A run with no sweep gets no column, since pandas would drop an empty group. */
export function sweepColumns(
  conditions: { condition: string; values: Record<string, Value> }[],
): Column<{ condition: string }>[] {
  const keys = [...union(conditions.flatMap(({ values }) => Object.keys(values)))]
  if (keys.length === 0) return []
  const columns = keys.map((name): Column<{ condition: string }> => {
    const type = typeOf(conditions.flatMap(({ values }) => values[name] ?? []))
    const cells = new Map(conditions.map(({ condition, values }) => [condition, cellOf(values[name], type)]))
    return { name, type, prefix: 'sweep', of: ({ condition }) => cells.get(condition) }
  })
  return [text('condition', ({ condition }) => condition), ...columns]
}

function typeOf(values: Value[]): Heading['type'] {
  if (values.every(Number.isSafeInteger)) return 'integer'
  if (values.every((value) => typeof value === 'number')) return 'number'
  return values.every((value) => value === 'true' || value === 'false') ? 'boolean' : 'text'
}

function cellOf(value: Value | undefined, type: Heading['type']): Cell {
  if (value === undefined) return null
  if (type === 'boolean') return value === 'true'
  return type === 'text' ? String(value) : value
}
