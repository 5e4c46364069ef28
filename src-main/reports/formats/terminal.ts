import TerminalTable from 'cli-table3'
import { isNumeric, printable, shownCell } from '../../figures/format.ts'
import { wrap } from '../../figures/layout.ts'
import type { Column, Report, Row, Table } from '../../figures/types.ts'

const borders = ['top', 'top-mid', 'top-left', 'top-right', 'bottom', 'bottom-mid', 'bottom-left', 'bottom-right']
const sides = ['left', 'left-mid', 'right', 'right-mid', 'mid', 'mid-mid', 'middle']
/** Longer text, such as a persona, is broken into lines of about this many characters. */
const longestLine = 90

export function terminalTable(table: Table): string {
  const grid = new TerminalTable({
    head: table.columns.map(({ title }) => printable(title)),
    colAligns: table.columns.map(({ key }) => (isNumeric(table, key) ? 'right' : 'left')),
    chars: {
      ...Object.fromEntries([...borders, ...sides].map((part) => [part, ''])),
      mid: '─',
      'mid-mid': '  ',
      middle: '  ',
    },
    style: { head: [], border: [], compact: true, 'padding-left': 0, 'padding-right': 0 },
  })
  for (const row of table.rows) grid.push(table.columns.map((column) => cellText(row, column)))
  return [printable(table.title), grid.toString(), ...table.notes.map(printable)].join('\n')
}

export function terminalReport(report: Report): string {
  const heading = [report.title, report.provenance, ...report.warnings.map((warning) => `Warning: ${warning}`)]
  return `${[heading.map(printable).join('\n'), ...report.tables.map(terminalTable)].join('\n\n')}\n`
}

function cellText(row: Row, column: Column): string {
  const { value, interval, star } = shownCell(row, column)
  if (value.length > longestLine) return wrap(value, longestLine / 2, 1).join('\n')
  return `${value}${star}${interval ? ` ${interval}` : ''}`
}
