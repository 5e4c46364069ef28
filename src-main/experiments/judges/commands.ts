import path from 'node:path'
import { Option, type Command } from 'commander'
import { judgings, type Judging } from '../../judges/judging.ts'
import type { CommandLine, RunOptions } from '../../runs/command-line.ts'

interface JudgesOptions extends RunOptions {
  judge: string[]
  judging: Judging
  items?: number
}

export function judgesCommand(program: Command, { labAction, runSpec, withRunOptions }: CommandLine): void {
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
  labAction<JudgesOptions>(withRunOptions(command), (context) => {
    const { judge: judges, judging, items } = context.options
    const data = context.args.map((file) => ({ file: path.resolve(file) }))
    const spec = { kind: 'judges', judges, judging, data, items }
    return runSpec(context, spec, `Judges: ${judges.join(', ')}`)
  })
}
