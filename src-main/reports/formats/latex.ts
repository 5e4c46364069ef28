import { sentences } from '../../figures/captions.ts'
import { latexProse } from '../../figures/latex/escape.ts'
import { fitted, tableFloats } from '../../figures/latex/table.ts'
import { pageWidths, pointsPerPixel, standaloneFigure } from '../../figures/standalone.ts'
import type { Figure, Report } from '../../figures/types.ts'
import { namesOf } from './names.ts'
import { svgDocument } from './svg.ts'

/** LaTeX holds only so many floats that are waiting for a page. */
const floatsInWaiting = 30
/** In points. It leaves room on the page for a long caption. */
const tallestFigure = 580

/** A whole document, whose floats can also be pasted into a paper. `withFigures` is for when their PDFs lie beside it. */
export function reportToLatex(report: Report, withFigures: boolean): string {
  const [labels, files] = [namesOf(report.tables), namesOf(report.figures)]
  const floats = [
    ...report.tables.flatMap((table, index) => tableFloats(table, labels[index])),
    ...(withFigures
      ? ['\\clearpage\n', ...report.figures.map((figure, index) => figureFloat(figure, files[index]))]
      : []),
  ]
  return [
    '\\documentclass{article}',
    '\\usepackage[textwidth=6.75in,textheight=9.5in]{geometry}',
    '\\usepackage{booktabs,graphicx}',
    '\\begin{document}',
    '\\sloppy',
    `\\section*{${latexProse(report.title)}}`,
    `${latexProse(report.provenance)}\n`,
    ...report.warnings.map((warning) => `\\noindent\\textbf{Warning:} ${latexProse(warning)}\n`),
    ...floats.map((float, index) => ((index + 1) % floatsInWaiting === 0 ? `${float}\\clearpage\n` : float)),
    '\\end{document}\n',
  ].join('\n')
}

function figureFloat(figure: Figure, name: string): string {
  const { width, height } = standaloneFigure(figure, svgDocument(), { withCaption: false })
  const float = width > pageWidths.column ? 'figure*' : 'figure'
  const size = height * pointsPerPixel > tallestFigure ? `[height=${tallestFigure}pt]` : ''
  return [
    `\\begin{${float}}[htbp]`,
    '  \\centering\\sloppy',
    `  ${fitted}{\\includegraphics${size}{${name}.pdf}}`,
    `  \\caption{${latexProse(sentences(figure.title, figure.caption, figure.subject))}}\\label{fig:${name}}`,
    `\\end{${float}}\n`,
  ].join('\n')
}
