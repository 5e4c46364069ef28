import { existsSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { tidyToCsv } from '../../figures/csv.ts'
import { slug } from '../../figures/format.ts'
import type { Report } from '../../figures/types.ts'
import { figureWithWarnings } from '../../figures/captions.ts'
import { InputError } from '../../foundation/errors.ts'
import { saveFile } from '../../foundation/save-file.ts'
import { extensions, type ReportFormat } from './formats.ts'
import { reportToHtml } from './html.ts'
import { reportToLatex } from './latex.ts'
import { reportToMarkdown } from './markdown.ts'
import { figureToSvg } from './svg.ts'
import { terminalReport } from './terminal.ts'

export { reportFormats, type ReportFormat } from './formats.ts'
export { terminalReport, terminalTable } from './terminal.ts'

export interface ReportFile {
  name: string
  content: string
}

const writers = {
  terminal: terminalReport,
  csv: (report: Report) => tidyToCsv(report.tidy, report.warnings),
  markdown: reportToMarkdown,
  latex: reportToLatex,
  html: reportToHtml,
  manifest: (report: Report) => `${JSON.stringify({ ...report.manifest, warnings: report.warnings }, null, 2)}\n`,
}

/** One file, or for SVG one per figure. */
export function renderReport(report: Report, format: ReportFormat): ReportFile[] {
  if (format !== 'svg') {
    const name = `${slug(report.title)}${format === 'manifest' ? '-manifest' : ''}.${extensions[format]}`
    return [{ name, content: writers[format](report) }]
  }
  if (report.figures.length === 0) throw new InputError(`"${report.title}" has no results to draw yet.`)
  const names = report.figures.map((figure) => slug(figure.id))
  return report.figures.map((figure, index) => ({
    name: `${names[index]}${names.indexOf(names[index]) === index ? '' : `-${index + 1}`}.svg`,
    content: figureToSvg(figureWithWarnings(figure, report.warnings)),
  }))
}

/**
 * Returns the paths written. `out` is a file or a folder. Figures go in a folder, unless `out` ends in ".svg":
 * the first is then written there, and the others beside it.
 */
export async function writeReport(report: Report, format: ReportFormat, out: string): Promise<string[]> {
  const isFolder =
    /[\\/]$/.test(out) || (existsSync(out) && statSync(out).isDirectory()) || (format === 'svg' && !/\.svg$/i.test(out))
  const written: string[] = []
  for (const [index, { name, content }] of renderReport(report, format).entries()) {
    const file = path.resolve(isFolder ? path.join(out, name) : index === 0 ? out : `${out.slice(0, -4)}-${name}`)
    await saveFile(file, (partial) => writeFile(partial, content))
    written.push(file)
  }
  return written
}
