import type { Command } from 'commander'
import { cohortCommand } from './cohort.ts'
import { deleteCommand } from './delete.ts'
import { demoCommand } from './demo.ts'
import { doctorCommand } from './doctor.ts'
import { setupCommand } from './setup.ts'
import { bankCommand } from './bank.ts'
import { openCommand } from './open.ts'
import { planCommand } from './plan.ts'
import { runCommand } from './run.ts'
import { runsCommand } from './runs.ts'
import { exportCommand, importCommand } from './transfer.ts'
import { serveCommand } from './serve.ts'
import { studyCommand } from './study.ts'
import { reportCommand } from './report.ts'
import { judgesCommand } from './judges.ts'
import { inspectCommand } from './inspect.ts'

export const commands: ((program: Command) => void)[] = [
  planCommand,
  runCommand,
  judgesCommand,
  runsCommand,
  deleteCommand,
  exportCommand,
  importCommand,
  cohortCommand,
  studyCommand,
  bankCommand,
  setupCommand,
  doctorCommand,
  inspectCommand,
  reportCommand,
  openCommand,
  demoCommand,
  serveCommand,
]
