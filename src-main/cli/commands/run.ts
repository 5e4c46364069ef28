import path from 'node:path'
import type { Command } from 'commander'
import { terminalReport } from '../../reports/formats/terminal.ts'
import type { CommandContext, CommandResult, RunOptions } from '../../runs/command-line.ts'
import { runInForeground } from '../../runs/foreground.ts'
import { reportOf } from '../../runs/report.ts'
import { canRetry } from '../../runs/retry.ts'
import { readSpecFile, type SpecInput } from '../../runs/spec.ts'
import { labAction } from '../command.ts'

export function withRunOptions(command: Command): Command {
  return command
    .option('--fresh', 'start a new run even if this spec has one; stored replies and trials are still reused')
    .option('--retry-failed', 'ask again for the replies that were blank, refused or invalid')
}

export function runCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a spec; the same command again resumes it, or prints the finished result')
    .argument('<spec>', 'a YAML or JSON spec')
  labAction<RunOptions>(withRunOptions(command), (context) => runSpecFile(context, context.args[0]))
}

export async function runSpecFile(context: CommandContext<RunOptions>, file: string): ReturnType<typeof runSpec> {
  return runSpec(context, await readSpecFile(file), path.parse(file).name)
}

export async function runSpec(
  { lab, options, progress, signal }: CommandContext<RunOptions>,
  spec: SpecInput,
  name: string,
): Promise<CommandResult & { json: { run: string } }> {
  const warn = (warning: string): void => console.error(`\nWarning: ${warning}`)
  const ended = await runInForeground(lab, spec, { ...options, name }, { progress, signal, warn })
  const { run, document: json, badInput, liveCalls } = ended
  const { status, cause } = run
  if (status === 'finished') {
    const advice = canRetry(lab.db, run) ? ' Some replies failed: --retry-failed asks for them again.' : ''
    return {
      json,
      text: `${terminalReport(reportOf(lab.db, run))}\nRun ${run.id}: ${liveCalls} live model calls.${advice}`,
    }
  }
  console.error(
    `\nRun ${run.id} ${status === 'failed' ? 'failed' : `is ${status}`}. ${cause ?? ''}\nThe same command resumes it.`,
  )
  return { json, text: '', exitCode: badInput ? 2 : 1 }
}
