import type { Command } from 'commander'
import { allKinds } from '../../runs/kinds.ts'
import { loadSpec } from '../../runs/spec.ts'
import { labAction } from '../command.ts'
import { assistantCommand } from './assistant.ts'
import { deleteCommand } from './delete.ts'
import { demoCommand } from './demo.ts'
import { doctorCommand } from './doctor.ts'
import { setupCommand } from './setup.ts'
import { openCommand } from './open.ts'
import { planCommand } from './plan.ts'
import { runCommand, runSpec, withRunOptions } from './run.ts'
import { runsCommand } from './runs.ts'
import { exportCommand, importCommand } from './transfer.ts'
import { serveCommand } from './serve.ts'
import { studyCommand } from './study.ts'
import { reportCommand } from './report.ts'
import { inspectCommand } from './inspect.ts'

function kindCommands(program: Command): void {
  for (const kind of allKinds) kind.commands?.(program, { labAction, withRunOptions, runSpec, loadSpec })
}

export const commands: ((program: Command) => void)[] = [
  planCommand,
  runCommand,
  runsCommand,
  deleteCommand,
  exportCommand,
  importCommand,
  kindCommands,
  studyCommand,
  assistantCommand,
  setupCommand,
  doctorCommand,
  inspectCommand,
  reportCommand,
  openCommand,
  demoCommand,
  serveCommand,
]
