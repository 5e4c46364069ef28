import path from 'node:path'
import { Option, type Command } from 'commander'
import { judgings, type Judging } from '../../judges/judging.ts'
import { labAction } from '../command.ts'
import { retryFailedOption, runSpec } from './run.ts'

interface JudgesOptions {
  judge: string[]
  judging: Judging
  items?: number
  fresh?: boolean
  retryFailed?: boolean
}

export function judgesCommand(program: Command): void {
  const command = program
    .command('judges')
    .description('measure which of your models can judge; the same command again resumes it')
    .argument('[files...]', 'labelled pairs or rated dialogues (default: the shipped pairs)')
    .requiredOption('--judge <model>', 'a model to measure; repeat it for more', (model, models: string[] = []) => [
      ...models,
      model,
    ])
    .addOption(new Option('--judging <way>', 'how a judgement is read').choices(judgings).default('probabilities'))
    .option('--items <n>', 'judge only the first so many of each file', Number)
    .option('--fresh', 'start a new run even if there is one; stored replies are still reused')
    .option(...retryFailedOption)
  labAction<JudgesOptions>(command, (context) => {
    const { judge: judges, judging, items } = context.options
    const data = context.args.map((file) => ({ file: path.resolve(file) }))
    return runSpec(context, { kind: 'judges', judges, judging, data, items }, `Judges: ${judges.join(', ')}`)
  })
}
