import path from 'node:path'
import type { Command } from 'commander'
import { setUp } from '../../api/setup.ts'
import { InputError, Interruption } from '../../foundation/errors.ts'
import { defaultLabFolder, packageFolder } from '../../foundation/locations.ts'
import type { CommandContext } from '../../runs/command-line.ts'
import { getRun } from '../../store/runs.ts'
import { labAction } from '../command.ts'
import { demoSummary } from '../demo-summary.ts'
import { progressBar } from '../progress-bar.ts'
import { openApp } from './open.ts'
import { runSpecFile } from './run.ts'

interface Options {
  recorded?: boolean
  open?: boolean
  json?: boolean
}

export function demoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('get two tiny models, run a small live experiment and print the comparison')
    .option('--recorded', 'replay the sample bank instead, which needs no model')
    .option('--open', 'then open the app on the result')
  labAction<Options>(command, async (given) => {
    // A bar of its own, since it must end before the app opens.
    const bar = progressBar()
    const context = { ...given, progress: bar.update }
    const result = await specFor(context)
      .then((name) => runSpecFile({ ...context, options: {} }, path.join(packageFolder, 'specs', name)))
      .finally(bar.stop)
    if (result.exitCode || given.options.json) return result
    const { db, folder } = given.lab
    const lab = folder === path.resolve(defaultLabFolder) ? '' : ` --lab "${folder}"`
    const text = demoSummary(db, getRun(db, result.json.run), lab)
    if (!given.options.open) return { ...result, text }
    console.log(`\n${text}\n`)
    return openApp(given, `/runs/${result.json.run}`)
  })
}

async function specFor({ lab, options, progress, signal }: CommandContext<Options>): Promise<string> {
  if (options.recorded) return 'sample.yaml'
  const problem = await setUp(lab, { tiny: true, backend: false }, progress, signal).then(
    ({ models }) => models.find((model) => model.how === 'failed')?.problem,
    (error: unknown) => {
      if (error instanceof InputError || error instanceof Interruption) return error.message
      throw error
    },
  )
  if (problem === undefined) return 'demo.yaml'
  console.error(`\nNo model could be had, so this replays the recorded sample bank. ${problem}`)
  return 'sample.yaml'
}
