import type { Command } from 'commander'
import { exportRun, importRun } from '../../runs/transfer.ts'
import { labAction } from '../command.ts'

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a run as one file that rebuilds its numbers and figures anywhere, with no model')
    .argument('<run>', 'a run id, from "runs"')
    .option('--out <file>', 'the file to write (default: RUN.plrun)')
    .option('--with-calls', 'add its stored model calls, so that a paused run can go on elsewhere')
  labAction<{ out?: string; withCalls?: boolean }>(command, async ({ lab, args: [run], options, progress, signal }) => {
    const { out = `${run}.plrun`, withCalls } = options
    await exportRun(lab, run, out, { withCalls, progress, signal })
    const texts = `histories, queries, references and responses${withCalls ? ', and every prompt and reply' : ''}`
    return { json: { run, out }, text: `Wrote ${out}. It holds the run's texts: ${texts}.` }
  })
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
