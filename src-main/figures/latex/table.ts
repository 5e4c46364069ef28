import { sentences } from '../captions.ts'
import { shownCell, slug } from '../format.ts'
import type { Row, Table } from '../types.ts'
import { escapeLatex, latexProse } from './escape.ts'
import { layOut, points, type Part, type PlacedColumn } from './layout.ts'

/** Scales down what is wider than its column or page. */
export const fitted = '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}'

export function tableToLatex(table: Table, label = slug(table.id, 150)): string {
  return ['% Needs \\usepackage{booktabs,graphicx}', ...tableFloats(table, label)].join('\n')
}

/** A float cannot break across pages, so a long or wide table continues in others, under the same number. */
export function tableFloats(table: Table, label: string): string[] {
  const parts = layOut(table)
  return parts.map((part, index) => {
    // With a star, it spans both columns of a paper that has two.
    const float = part.width > points.column ? 'table*' : 'table'
    const caption =
      index === 0
        ? `\\caption{${latexProse(sentences(table.caption ?? table.title, table.subject))}}\\label{tab:${label}}`
        : `\\addtocounter{table}{-1}\\caption[]{${latexProse(table.caption ?? table.title)} (continued).}`
    const notes = index === parts.length - 1 ? table.notes.join(' ') : ''
    return [
      `\\begin{${float}}[htbp]`,
      '  \\centering\\sloppy',
      `  ${caption}`,
      `  \\smallskip\\small\\setlength{\\tabcolsep}{${points.betweenColumns / 2}pt}`,
      `  ${fitted}{%`,
      ...tabular(part).map((line) => `  ${line}`),
      ...(notes ? [`  \\par\\smallskip\\parbox{\\linewidth}{\\footnotesize\\raggedright ${latexProse(notes)}}`] : []),
      `\\end{${float}}\n`,
    ].join('\n')
  })
}

function tabular({ columns, rows, isStacked, width }: Part): string[] {
  const line = (cells: string[]): string => `  ${cells.join(' & ')} \\\\`
  const sideOf = ({ isNumber }: PlacedColumn): string => (isNumber ? 'r' : 'l')
  // The columns before the one that names a row only group the rows.
  const grouping = columns.slice(0, Math.max(0, columns.findIndex(({ isNumber }) => isNumber) - 1))
  const isGrouped =
    grouping.length > 0 && 2 * new Set(rows.map(({ row }) => row.cells[grouping[0].key])).size <= rows.length
  const body = rows.flatMap(({ row, section }, index) => {
    const above = section === undefined ? rows[index - 1]?.row : undefined
    const changed = grouping.findIndex(({ key }) => row.cells[key] !== above?.cells[key])
    const repeated = changed < 0 ? grouping.length : changed
    const heading = `\\parbox{${Math.round(width)}pt}{\\raggedright\\itshape ${latexProse(section ?? '')}\\strut}`
    return [
      ...(index > 0 && (section !== undefined || (isGrouped && changed === 0)) ? ['  \\addlinespace'] : []),
      ...(section === undefined ? [] : [line([`\\multicolumn{${columns.length}}{l}{\\rlap{${heading}}}`])]),
      line(columns.map((column, at) => (at < repeated ? '' : latexCell(row, column, isStacked)))),
    ]
  })
  return [
    `\\begin{tabular}{${columns.map(sideOf).join('')}}`,
    '  \\toprule',
    line(columns.map((column) => stack(column.heading.map(escapeLatex), 'b', sideOf(column)))),
    '  \\midrule',
    ...body,
    '  \\bottomrule',
    '\\end{tabular}}',
  ]
}

function latexCell(row: Row, column: PlacedColumn, isStacked: boolean): string {
  const { value, interval, isBest, star } = shownCell(row, column)
  if (column.wraps) return `\\parbox[t]{${Math.round(column.width)}pt}{\\raggedright ${latexProse(value)}\\strut}`
  const plain = typeof row.cells[column.key] === 'string' ? escapeLatex(value) : number(value)
  const marked = `${isBest ? `\\textbf{${plain}}` : plain}${star && '\\rlap{$^{*}$}'}`
  if (!interval) return marked
  const small = `{\\scriptsize ${number(interval)}}`
  return isStacked ? stack([marked, small], 't', 'r') : `${marked}\\enspace${small}`
}

function number(text: string): string {
  return escapeLatex(text.replaceAll('-', '−')).replace(/^([\d.]+)e\$-\$(\d+)$/, '$$$1\\times10^{-$2}$$')
}

function stack(lines: string[], anchor: 't' | 'b', side: string): string {
  return lines.length < 2
    ? lines.join('')
    : `\\begin{tabular}[${anchor}]{@{}${side}@{}}${lines.join('\\\\')}\\end{tabular}`
}
