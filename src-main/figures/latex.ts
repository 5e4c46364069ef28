import { range } from 'd3'
import { cellParts, isNumeric, printable, type Format } from './format.ts'
import type { Cell, Table } from './types.ts'

/** A float cannot break across pages, so a longer table continues in another. */
const rowsPerPage = 36

// prettier-ignore
const symbols: Record<string, string> = {
  '\\': '\\textbackslash{}', '&': '\\&', '%': '\\%', $: '\\$', '#': '\\#', _: '\\_', '{': '\\{', '}': '\\}',
  '~': '\\textasciitilde{}', '^': '\\textasciicircum{}', '<': '\\textless{}', '>': '\\textgreater{}',
  '|': '\\textbar{}', '"': '\\texttt{"}', '`': '\\`{}',
  // At the start of a row, these would be read as part of the line break before them.
  '[': '{[}', ']': '{]}', '*': '{*}',
  '†': '$\\dagger$', '‡': '$\\ddagger$', '–': '--', '—': '---', '‘': '`', '’': "'", '“': '``', '”': "''", '…': '\\dots{}',
  '−': '$-$', '±': '$\\pm$', '×': '$\\times$', '·': '$\\cdot$', '≥': '$\\geq$', '≤': '$\\leq$', '→': '$\\rightarrow$',
  '²': '\\textsuperscript{2}', α: '$\\alpha$', Δ: '$\\Delta$', κ: '$\\kappa$', λ: '$\\lambda$', ν: '$\\nu$',
  ρ: '$\\rho$', τ: '$\\tau$', ß: '\\ss{}', æ: '\\ae{}', Æ: '\\AE{}', œ: '\\oe{}', Œ: '\\OE{}', ø: '\\o{}', Ø: '\\O{}',
  ł: '\\l{}', Ł: '\\L{}', '\u00a0': '~',
}
// prettier-ignore
const accents: Record<string, string> = {
  '\u0300': '`', '\u0301': "'", '\u0302': '^', '\u0303': '~', '\u0304': '=', '\u0306': 'u', '\u0307': '.',
  '\u0308': '"', '\u030a': 'r', '\u030b': 'H', '\u030c': 'v', '\u0327': 'c',
}

/** Compiles under every engine. pdfLaTeX has no glyph for most scripts, and shows their code points instead. */
export function escapeLatex(text: string): string {
  return printable(text)
    .normalize()
    .replace(/[^A-Za-z0-9 .,:;!?()'/+=@-]|-(?=-)/gu, (character) => {
      if (character === '-') return '-{}'
      if (character in symbols) return symbols[character]
      const [letter, ...marks] = character.normalize('NFD')
      if (/[A-Za-z]/.test(letter) && marks.length === 1 && marks[0] in accents)
        return `\\${accents[marks[0]]}{${letter}}`
      const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')
      return `{\\ifdefined\\Umathchar\\symbol{"${code}}\\else[U+${code}]\\fi}`
    })
}

export function tableToLatex(table: Table): string {
  const line = (cells: string[]): string => `    ${cells.join(' & ')} \\\\`
  const alignment = table.columns.map(({ key }) => (isNumeric(table, key) ? 'r' : 'l')).join('')
  const starts = range(0, Math.max(1, table.rows.length), rowsPerPage)
  const floats = starts.map((start) => [
    '\\begin{table}[htbp]',
    '  \\centering',
    `  \\caption{${escapeLatex(table.title)}${start > 0 ? ' (continued)' : ''}}`,
    '  \\smallskip',
    '  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `  \\begin{tabular}{${alignment}}`,
    '    \\toprule',
    line(table.columns.map(({ title }) => escapeLatex(title))),
    '    \\midrule',
    ...table.rows
      .slice(start, start + rowsPerPage)
      .map(({ cells }) => line(table.columns.map(({ key, format }) => latexCell(cells[key], format)))),
    '    \\bottomrule',
    '  \\end{tabular}}',
    ...(start === starts.at(-1) && table.notes.length > 0
      ? [`  \\par\\smallskip\\parbox{\\linewidth}{\\footnotesize ${table.notes.map(escapeLatex).join(' ')}}`]
      : []),
    '\\end{table}',
  ])
  return ['% Needs \\usepackage{booktabs,graphicx}', ...floats.flat(), ''].join('\n')
}

function latexCell(cell: Cell | undefined, format: Format): string {
  const { value, interval } = cellParts(cell, format)
  if (typeof cell === 'string') return escapeLatex(cell)
  const number = (text: string): string =>
    escapeLatex(text.replaceAll('-', '−')).replace(/^([\d.]+)e\$-\$(\d+)$/, '$$$1\\times10^{-$2}$$')
  return interval ? `${number(value)} {\\scriptsize ${number(interval)}}` : number(value)
}
