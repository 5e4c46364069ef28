import { escapeLatex, tableToLatex } from '../../figures/latex.ts'
import type { Report } from '../../figures/types.ts'

/** A whole document. Each of its tables can also be pasted into a paper. */
export function reportToLatex(report: Report): string {
  return [
    '\\documentclass{article}',
    '\\usepackage[margin=2cm]{geometry}',
    '\\usepackage{booktabs,graphicx}',
    '\\begin{document}',
    `\\section*{${escapeLatex(report.title)}}`,
    `${escapeLatex(report.provenance)}\n`,
    ...report.warnings.map((warning) => `\\noindent\\textbf{Warning:} ${escapeLatex(warning)}\n`),
    // LaTeX holds only so many floats that are waiting for a page.
    ...report.tables.map((table, index) => `${tableToLatex(table)}${index % 6 === 5 ? '\\clearpage\n' : ''}`),
    '\\end{document}\n',
  ].join('\n')
}
