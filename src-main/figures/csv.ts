import { csvFormatRows } from 'd3'
import { isEstimate } from './format.ts'
import type { Report, Table } from './types.ts'

type Field = string | number | null | undefined

/** Numbers keep every digit. An estimate takes four columns, and what is undefined is left empty. */
export function tableToCsv(table: Table, warnings: string[] = []): string {
  const columns = table.columns.flatMap(({ key, title }) => {
    const parts = table.rows.some(({ cells }) => isEstimate(cells[key]))
      ? (['mean', 'low', 'high', 'n'] as const)
      : (['mean'] as const)
    return parts.map((part) => ({ key, part, title: part === 'mean' ? title : `${title} ${part}` }))
  })
  const rows = table.rows.map(({ cells }) =>
    columns.map(({ key, part }) => {
      const cell = cells[key]
      if (isEstimate(cell)) return cell[part]
      return part === 'mean' ? cell : null
    }),
  )
  return toCsv(
    columns.map(({ title }) => title),
    rows,
    warnings,
  )
}

export function tidyToCsv(rows: Report['tidy'], warnings: string[] = []): string {
  const keys = new Set<string>()
  for (const row of rows) for (const key in row) keys.add(key)
  return toCsv(
    [...keys],
    rows.map((row) => [...keys].map((key) => row[key])),
    warnings,
  )
}

/** CSV has no comments, so the warnings stand in a last column of the first row. */
function toCsv(titles: string[], rows: Field[][], warnings: string[]): string {
  const last = ['warnings', warnings.join(' | ')]
  const isWarned = warnings.length > 0 && rows.length > 0
  const lines = [titles, ...rows].map((row, index) => (isWarned ? [...row, last[index]] : row))
  return `${csvFormatRows(lines.map((line) => line.map(asText)))}\n`
}

/** A spreadsheet would run such a text, unless an apostrophe comes first. */
export function looksLikeFormula(text: string): boolean {
  return /^(\s*[=+\-@]|[\t\r])/.test(text)
}

function asText(field: Field): string {
  return typeof field === 'string' && looksLikeFormula(field) ? `'${field}` : String(field ?? '')
}
