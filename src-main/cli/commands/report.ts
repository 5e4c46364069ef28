import { Option, type Command } from 'commander'
import { reportFormats } from '../../reports/formats/formats.ts'
import type { ReportOptions } from '../../runs/kind.ts'
import { currentRun } from '../../runs/registry.ts'
import { reportOf, runDocument } from '../../runs/report.ts'
import { labAction } from '../command.ts'
import { deliver, formatsOf, type OutputOptions } from '../report-output.ts'

export function reportCommand(program: Command): void {
  const command = program
    .command('report')
    .description("print or export a run's tables and figures")
    .argument('<run>', 'a run id, from "runs"')
    .addOption(
      new Option('--format <format>', "(default: by --out's extension, or else terminal)").choices(reportFormats),
    )
    .option('--out <path>', 'a file to write, or a folder, which gets every format unless one is named')
    .option('--against <label>', 'the method that the others are tested against (default: id-tap, or the first)')
    .option('--published', "add a table of the paper's own figures beside the run's")
  labAction<OutputOptions & ReportOptions>(command, async ({ lab, args: [id], options }) => {
    const { out, against, published } = options
    const formats = formatsOf(options)
    const run = currentRun(lab, id)
    const json = options.json ? runDocument(lab.db, run, { against }) : {}
    if (options.json && out === undefined && formats[0] === 'terminal') return { json, text: '' }
    const delivered = await deliver(reportOf(lab.db, run, { against, published }), formats, options)
    return { json: { ...json, ...delivered.json }, text: delivered.text }
  })
}
