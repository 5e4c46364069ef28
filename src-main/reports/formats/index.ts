import { existsSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { tidyToCsv } from '../../figures/csv.ts'
import { slug } from '../../figures/format.ts'
import { tableToLatex } from '../../figures/latex/table.ts'
import type { Report } from '../../figures/types.ts'
import { figureWithWarnings, tableWithWarnings, withSubject } from '../../figures/captions.ts'
import { InputError } from '../../foundation/errors.ts'
import { saveFile } from '../../foundation/save-file.ts'
import { extensions, isFigureFormat, type ReportFormat } from './formats.ts'
import { reportToHtml } from './html.ts'
import { reportToLatex } from './latex.ts'
import { reportToMarkdown } from './markdown.ts'
import { namesOf } from './names.ts'
import { pdfOf } from './pdf.ts'
import { figureToSvg } from './svg.ts'
import { terminalReport } from './terminal.ts'

export { reportFormats, type ReportFormat } from './formats.ts'
export { terminalReport, terminalTable } from './terminal.ts'

export interface ReportFile {
  name: string
  content: string
  /** For a PDF, whose content is not text. */
  encoding?: 'base64'
}

const writers = {
  terminal: terminalReport,
  csv: (report: Report) => tidyToCsv(report.tidy, report.warnings),
  markdown: reportToMarkdown,
  html: reportToHtml,
  manifest: (report: Report) => `${JSON.stringify({ ...report.manifest, warnings: report.warnings }, null, 2)}\n`,
}

/** One file, or for SVG and PDF one per figure. LaTeX `inFolder` is followed by the PDFs that it includes, and by each table alone. */
export function renderReport(given: Report, format: ReportFormat, { inFolder = false } = {}): ReportFile[] {
  if (isFigureFormat(format)) {
    if (given.figures.length === 0) throw new InputError(`"${given.title}" has no results to draw yet.`)
    return figureFiles(standingAlone(given), format)
  }
  const name = `${slug(given.title)}${format === 'manifest' ? '-manifest' : ''}.${extensions[format]}`
  if (format !== 'latex') return [{ name, content: writers[format](given) }]
  const report = standingAlone(given)
  const document = { name, content: reportToLatex(report, inFolder) }
  return inFolder ? [document, ...tableFiles(report), ...figureFiles(report, 'pdf')] : [document]
}

/**
 * Returns the paths written. `out` is a file or a folder, where LaTeX gets all its files. Figures go in a folder, unless
 * `out` has their extension: the first is then written there, and the others beside it.
 */
export async function writeReport(report: Report, format: ReportFormat, out: string): Promise<string[]> {
  const isFolder =
    /[\\/]$/.test(out) ||
    (existsSync(out) && statSync(out).isDirectory()) ||
    (isFigureFormat(format) && !out.toLowerCase().endsWith(`.${format}`))
  const written: string[] = []
  for (const [index, { name, content, encoding }] of renderReport(report, format, {
    inFolder: isFolder,
  }).entries()) {
    const file = path.resolve(isFolder ? path.join(out, name) : index === 0 ? out : `${out.slice(0, -4)}-${name}`)
    await saveFile(file, (partial) => writeFile(partial, content, encoding))
    written.push(file)
  }
  return written
}

/** A table or figure that names no data of its own names its report. */
function standingAlone({ title, provenance, warnings, tables, figures, manifest }: Report): Report {
  const subject = `From “${title}”. ${provenance}`
  return {
    ...{ title, provenance, warnings, manifest },
    tables: withSubject(tables, subject),
    figures: withSubject(figures, subject),
    tidy: [],
  }
}

function tableFiles({ tables, warnings }: Report): ReportFile[] {
  return namesOf(tables).map((name, index) => ({
    name: `tables/${name}.tex`,
    content: tableToLatex(tableWithWarnings(tables[index], warnings), name),
  }))
}

function figureFiles({ figures, warnings }: Report, format: 'svg' | 'pdf'): ReportFile[] {
  return namesOf(figures).map((stem, index) => {
    const [name, figure] = [`${stem}.${format}`, figureWithWarnings(figures[index], warnings)]
    return format === 'svg'
      ? { name, content: figureToSvg(figure) }
      : { name, content: pdfOf(figure).toString('base64'), encoding: 'base64' }
  })
}
