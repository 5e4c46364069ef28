import path from 'node:path'
import type { Command } from 'commander'
import { packageFolder } from '../../foundation/locations.ts'
import { labAction } from '../command.ts'
import { progressBar } from '../progress-bar.ts'
import { openApp } from './open.ts'
import { runSpecFile } from './run.ts'

export function demoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description(
      'compare the methods on the recorded sample bank, which needs no model, and open the app on the result',
    )
    .option('--no-open', 'only print the comparison, as --json does')
  labAction<{ open: boolean; json?: boolean }>(command, async (context) => {
    // A bar of its own, since it must end before the app opens.
    const bar = progressBar()
    const spec = path.join(packageFolder, 'specs', 'sample.yaml')
    const result = await runSpecFile({ ...context, options: {}, progress: bar.update }, spec).finally(bar.stop)
    if (result.exitCode || context.options.json || !context.options.open) return result
    console.log(`\n${result.text}\n`)
    return openApp(context, `/runs/${result.json.run}`)
  })
}
