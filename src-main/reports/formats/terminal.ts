import TerminalTable from 'cli-table3'
import { formatCell, isNumeric, printable } from '../../figures/format.ts'
import type { Report, Table } from '../../figures/types.ts'

const borders = ['top', 'top-mid', 'top-left', 'top-right', 'bottom', 'bottom-mid', 'bottom-left', 'bottom-right']
const sides = ['left', 'left-mid', 'right', 'right-mid', 'mid', 'mid-mid', 'middle']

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
  for (const { cells } of table.rows) grid.push(table.columns.map(({ key, format }) => formatCell(cells[key], format)))
  return [printable(table.title), grid.toString(), ...table.notes.map(printable)].join('\n')
}

export function terminalReport(report: Report): string {
  const heading = [report.title, report.provenance, ...report.warnings.map((warning) => `Warning: ${warning}`)]
  return `${[heading.map(printable).join('\n'), ...report.tables.map(terminalTable)].join('\n\n')}\n`
}
