import path from 'node:path'
import { Option, type Command } from 'commander'
import { extensions, reportFormats, type ReportFormat } from '../../analysis/export/formats.ts'
import { InputError } from '../../foundation/errors.ts'
import { currentRun } from '../../runs/registry.ts'
import { reportOf, runDocument } from '../../runs/report.ts'
import { labAction } from '../command.ts'

interface Options {
  format?: ReportFormat
  out?: string
  against?: string
  json?: boolean
}

export function reportCommand(program: Command): void {
  const command = program
    .command('report')
    .description("print or export a run's tables and figures")
    .argument('<run>', 'a run id, from "runs"')
    .addOption(
      new Option('--format <format>', "(default: by --out's extension, or else terminal)").choices(reportFormats),
    )
    .option('--out <path>', 'a file or folder to write to, in place of stdout')
    .option('--against <label>', 'the method that the others are tested against (default: id-tap, or the first)')
  labAction<Options>(command, async ({ lab, args: [id], options }) => {
    const { out, against, format = formatOf(out) } = options
    const run = currentRun(lab, id)
    const json = options.json ? runDocument(lab.db, run, { against }) : {}
    if (options.json && out === undefined && format === 'terminal') return { json, text: '' }

    // Drawing takes a while to load, and no other command should wait for it.
    const { renderReport, writeReport } = await import('../../analysis/export/index.ts')
    const report = reportOf(lab.db, run, against)
    if (out !== undefined) {
      const files = await writeReport(report, format, out)
      return { json: { ...json, files }, text: files.map((file) => `Wrote ${file}`).join('\n') }
    }
    const documents = renderReport(report, format)
    if (documents.length > 1 && !options.json) {
      console.error(`This is the first of ${documents.length} figures. Write them all with --out FOLDER.`)
    }
    return { json: { ...json, documents }, text: documents[0].content }
  })
}

export function formatOf(out: string | undefined): ReportFormat {
  if (out === undefined) return 'terminal'
  const format = reportFormats.find((name) => `.${extensions[name]}` === path.extname(out).toLowerCase())
  if (format) return format
  throw new InputError(`The format of ${out} is not plain from its name. Add --format: ${reportFormats.join(', ')}.`)
}
