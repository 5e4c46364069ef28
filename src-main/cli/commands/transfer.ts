import type { Command } from 'commander'
import { exportRun, importRun } from '../../runs/transfer.ts'
import { labAction } from '../command.ts'

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a run as one file that rebuilds its numbers and figures anywhere, with no model')
    .argument('<run>', 'a run id, from "runs"')
    .option('--out <file>', 'the file to write (default: RUN.plrun)')
  labAction<{ out?: string }>(command, async ({ lab, args: [run], options: { out = `${run}.plrun` } }) => {
    await exportRun(lab, run, out)
    return {
      json: { run, out },
      text: `Wrote ${out}. It holds the run's texts: histories, queries, references and responses.`,
    }
  })
}

export function importCommand(program: Command): void {
  const command = program
    .command('import')
    .description('add an exported run to the lab')
    .argument('<file>', 'a file that "export" wrote')
  labAction(command, async ({ lab, args: [file] }) => {
    const { id, name, kind, status } = await importRun(lab, file)
    return {
      json: { run: id, name, kind, status },
      text: `Imported as run ${id}. See it with "persona-lab report ${id}".`,
    }
  })
}
