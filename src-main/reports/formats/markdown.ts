import { isNumeric, printable, shownCell } from '../../figures/format.ts'
import type { Report, Table } from '../../figures/types.ts'

export function reportToMarkdown(report: Report): string {
  const blocks = [
    `# ${escape(report.title)}`,
    escape(report.provenance),
    ...report.warnings.map((warning) => `> **Warning:** ${escape(warning)}`),
    ...report.tables.flatMap((table) => [`## ${escape(table.title)}`, grid(table), ...table.notes.map(escape)]),
  ]
  return `${blocks.join('\n\n')}\n`
}

function grid(table: Table): string {
  return [
    table.columns.map(({ title }) => escape(title)),
    table.columns.map(({ key }) => (isNumeric(table, key) ? '---:' : '---')),
    ...table.rows.map((row) =>
      table.columns.map((column) => {
        const { value, interval, isBest, star } = shownCell(row, column)
        return `${isBest ? `**${escape(value)}**` : escape(value)}${escape(star)}${interval ? ` ${interval}` : ''}`
      }),
    ),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n')
}

function escape(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|#&~$]/g, '\\$&')
}
