import type { Command } from 'commander'
import { counted } from '../../figures/format.ts'
import { deleteRun } from '../../runs/registry.ts'
import { labAction } from '../command.ts'

export function deleteCommand(program: Command): void {
  const command = program
    .command('delete')
    .description('delete a run and the results that no other run uses; this cannot be undone')
    .argument('<run>', 'a run id, from "runs"')
    .option(
      '--with-calls',
      'also delete the stored prompts and replies that no other run uses, and give the space back',
    )
  labAction<{ withCalls?: boolean }>(command, ({ lab, args: [run], options: { withCalls } }) => {
    const { calls, freedBytes } = deleteRun(lab, run, { withCalls })
    const text = withCalls
      ? `Deleted run ${run} and ${counted(calls, 'stored call')}, which freed ${(freedBytes / 1e6).toFixed(1)} MB.`
      : `Deleted run ${run}. Its stored calls stay in the lab.`
    return { json: { run, calls, freedBytes }, text }
  })
}
