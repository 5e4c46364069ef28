import path from 'node:path'
import type { Command } from 'commander'
import { terminalReport } from '../../reports/formats/terminal.ts'
import { runWarnings } from '../../reports/warnings.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import type { JudgeCheck } from '../../runs/kind.ts'
import { kindOf } from '../../runs/kinds.ts'
import { launchRun } from '../../runs/launch.ts'
import { requestRun, runFor } from '../../runs/registry.ts'
import { reportOf, runDocument } from '../../runs/report.ts'
import { canRetry, reopenFailed } from '../../runs/retry.ts'
import type { Attempt } from '../../runs/attempt.ts'
import { readSpecFile, type SpecInput } from '../../runs/spec.ts'
import type { Lab } from '../../store/lab.ts'
import { findRun, getRun, readRunDocument, type Run } from '../../store/runs.ts'
import type { CommandContext, CommandResult, RunOptions } from '../../runs/command-line.ts'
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
  const started = new Date()
  const begun = await runFor(lab, spec, { name, fresh: options.fresh })
  const warned = new Set<string>()
  const warn = (warnings: string[]): void => {
    for (const warning of warnings.filter((each) => !warned.has(each))) {
      console.error(`\nWarning: ${warning}`)
      warned.add(warning)
    }
  }
  let attempt = await follow(lab, begun, { progress, signal, warn })
  if (options.retryFailed && attempt.status === 'finished' && (await reopenFailed(lab, begun.id, started))) {
    const retried = await follow(lab, getRun(lab.db, begun.id), { progress, signal, warn })
    attempt = { ...retried, liveCalls: attempt.liveCalls + retried.liveCalls }
  }
  const { status, cause, badInput, liveCalls } = attempt
  const run = { ...getRun(lab.db, begun.id), status, cause }
  const json = runDocument(lab.db, run, { liveCalls })
  if (status === 'finished') {
    const advice = canRetry(lab.db, run) ? ' Some replies failed: --retry-failed asks for them again.' : ''
    return {
      json,
      text: `${terminalReport(reportOf(lab.db, run))}\nRun ${run.id}: ${liveCalls} live model calls.${advice}`,
    }
  }
  warn(json.warnings)
  console.error(
    `\nRun ${run.id} ${status === 'failed' ? 'failed' : `is ${status}`}. ${cause ?? ''}\nThe same command resumes it.`,
  )
  return { json, text: '', exitCode: badInput ? 2 : 1 }
}

/** Shows a run's progress, and its warnings as soon as they are known, while another process does the work. */
async function follow(
  lab: Lab,
  run: Run,
  { progress, signal, warn }: { progress: ReportProgress; signal: AbortSignal; warn(warnings: string[]): void },
): Promise<Attempt> {
  if (run.status === 'finished') return { status: 'finished', cause: null, badInput: false, liveCalls: 0 }
  requestRun(lab, run.id)
  const { judgeCheckDocument: document } = kindOf(run)
  const watch = setInterval(() => {
    const check = document ? (readRunDocument(lab.db, run.id, document) as JudgeCheck | undefined) : undefined
    warn([...runWarnings(lab.db, run), ...(check?.warnings ?? [])])
    const current = findRun(lab.db, run.id)
    if (current?.status === 'running' && current.progress) progress(current.progress)
  }, 400)
  return launchRun(lab, run.id, signal).finally(() => clearInterval(watch))
}
