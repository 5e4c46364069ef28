import path from 'node:path'
import { extensions, reportFormats, type ReportFormat } from '../reports/formats/formats.ts'
import type { ReportFile } from '../reports/formats/index.ts'
import type { Report } from '../figures/types.ts'
import { InputError } from '../foundation/errors.ts'

export interface OutputOptions {
  format?: ReportFormat
  out?: string
  json?: boolean
}

/** The format that was named, or that the extension stands for. A folder with no format gets every one. */
export function formatsOf({ format, out }: OutputOptions): ReportFormat[] {
  if (format !== undefined || out === undefined) return [format ?? 'terminal']
  const extension = /[\\/]$/.test(out) ? '' : path.extname(out).toLowerCase()
  if (extension === '') return reportFormats.filter((name) => name !== 'terminal')
  const named = reportFormats.find((name) => `.${extensions[name]}` === extension)
  if (named) return [named]
  throw new InputError(`The format of ${out} is not plain from its name. Add --format: ${reportFormats.join(', ')}.`)
}

/** Writes the report to `out`, or else gives it as the text to print. */
export async function deliver(
  report: Report,
  formats: ReportFormat[],
  { out, json }: OutputOptions,
): Promise<{ json: { files: string[] } | { documents: ReportFile[] }; text: string }> {
  // Drawing takes a while to load, and no other command should wait for it.
  const { renderReport, writeReport } = await import('../reports/formats/index.ts')
  if (out === undefined) {
    if (formats[0] === 'pdf' && !json) throw new InputError('A PDF cannot be printed. Add --out FOLDER.')
    const documents = renderReport(report, formats[0])
    if (documents.length > 1 && !json) {
      console.error(`This is the first of ${documents.length} figures. Write them all with --out FOLDER.`)
    }
    return { json: { documents }, text: documents[0].content }
  }
  const files: string[] = []
  if (formats.length === 1) files.push(...(await writeReport(report, formats[0], out)))
  else {
    // LaTeX brings the PDFs.
    for (const format of formats.filter((name) => name !== 'pdf' && (name !== 'svg' || report.figures.length > 0)))
      files.push(...(await writeReport(report, format, out + path.sep)))
  }
  return { json: { files }, text: files.map((file) => `Wrote ${file}`).join('\n') }
}
