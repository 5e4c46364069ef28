import { Option, type Command } from 'commander'
import { counted } from '../../figures/format.ts'
import { tableFormatOf } from '../../reports/data-tables/formats.ts'
import type { CommandContext, CommandResult } from '../../runs/command-line.ts'
import { exportTable, tablesOf } from '../../runs/data-tables.ts'
import { allKinds } from '../../runs/kinds.ts'
import { exportRun, importRun } from '../../runs/transfer.ts'
import { labAction } from '../command.ts'

type ExportContext = CommandContext<{ out?: string; table?: string; withCalls?: boolean }>

export function exportCommand(program: Command): void {
  const tables = allKinds.map(
    (kind) =>
      `  ${kind.name}: ${tablesOf(kind)
        .map(({ name }) => name)
        .join(', ')}`,
  )
  const command = program
    .command('export')
    .description('write a run as one file that rebuilds its numbers and figures anywhere, or one of its tables')
    .argument('<run>', 'a run id, from "runs"')
    .addOption(new Option('--table <name>', 'write this table, with full texts').conflicts('withCalls'))
    .option(
      '--out <file>',
      'the file to write (default: RUN.plrun); for a table .csv, .jsonl or .parquet (default: RUN-NAME.jsonl)',
    )
    .option('--with-calls', 'add its stored model calls, so that a paused run can go on elsewhere')
    .addHelpText('after', ['', 'Tables, by kind of experiment:', ...tables].join('\n'))
  labAction(command, (context: ExportContext) => {
    const { table } = context.options
    return table === undefined ? writeRun(context) : writeTable(context, table)
  })
}

async function writeRun({ lab, args: [run], options, progress, signal }: ExportContext): Promise<CommandResult> {
  const { out = `${run}.plrun`, withCalls } = options
  await exportRun(lab, run, out, { withCalls, progress, signal })
  if (tableFormatOf(out)) console.error(`Warning: ${out} is a run file, whatever its name. For a table, add --table.`)
  const texts = `histories, queries, references and responses${withCalls ? ', and every prompt and reply' : ''}`
  return { json: { run, out }, text: `Wrote ${out}. It holds the run's texts: ${texts}.` }
}

async function writeTable(
  { lab, args: [run], options, ...work }: ExportContext,
  table: string,
): Promise<CommandResult> {
  const { out = `${run}-${table}.jsonl` } = options
  const json = await exportTable(lab, { run, table, out }, work)
  const warnings = json.warnings.map((warning) => `Warning: ${warning}`)
  return { json, text: [`Wrote ${counted(json.rows, 'row')} to ${out}.`, ...warnings].join('\n') }
}

export function importCommand(program: Command): void {
  const command = program
    .command('import')
    .description('add an exported run to the lab')
    .argument('<file>', 'a file that "export" wrote')
  labAction(command, async ({ lab, args: [file], progress, signal }) => {
    const { id, name, kind, status, origin } = await importRun(lab, file, 'imported', { progress, signal })
    const next =
      origin === 'local' && status !== 'finished'
        ? 'To go on with it, run its spec here with the same data and models'
        : `See it with "persona-lab report ${id}"`
    return {
      json: { run: id, name, kind, status },
      text: `Imported as run ${id}. ${next}.`,
    }
  })
}
