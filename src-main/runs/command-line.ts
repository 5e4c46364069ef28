// What the command line lends to a kind's own commands. It lists the kinds, so they cannot import it.
import type { Command } from 'commander'
import type { Work } from '../foundation/progress.ts'
import type { Lab } from '../store/lab.ts'

/** Ctrl-C aborts the signal. A second one ends the process at once. */
export interface CommandContext<Options> extends Work {
  lab: Lab
  args: string[]
  options: Options
}

export interface CommandResult {
  json: unknown
  text: string
  exitCode?: number
}

export interface RunOptions {
  fresh?: boolean
  retryFailed?: boolean
}

export interface CommandLine {
  /** Gives a command `--lab` and `--json`, an open lab and a progress bar, and prints what `act` returns. */
  labAction<Options = object>(
    command: Command,
    act: (context: CommandContext<Options>) => CommandResult | Promise<CommandResult>,
  ): void
  /** Gives a command the flags of `RunOptions`. */
  withRunOptions(command: Command): Command
  /** Does what `run` does, with a spec whose paths are absolute. */
  runSpec(context: CommandContext<RunOptions>, spec: { kind: string }, name: string): Promise<CommandResult>
  /** A valid spec of any kind, with defaults and absolute paths. */
  loadSpec(file: string): Promise<{ kind: string }>
}
