import path from 'node:path'
import { Option, type Command } from 'commander'
import { textMetrics } from '../../../metrics/index.ts'
import type { CommandLine, RunOptions } from '../../../runs/command-line.ts'
import { rescoringSpec } from './spec.ts'

type Flags = RunOptions & { metric?: string[]; evaluator?: string; judging?: string }

export function rescoreCommand(program: Command, { labAction, withRunOptions, runSpec }: CommandLine): void {
  const command = program
    .command('rescore')
    .description(
      'score a finished run of duels with more metrics or another evaluator, as a new run that generates nothing',
    )
    .argument('<run>', "the run's id")
    .option('--metric <name or file>', 'chrF, or your own module; repeat it for more', (one, others: string[] = []) => [
      ...others,
      one,
    ])
    .option('--evaluator <model>', 'the model that judges each response against the naive one')
    .addOption(
      new Option('--judging <way>', "how it is read; by default the run's way").choices(['probabilities', 'text']),
    )
  labAction<Flags>(withRunOptions(command), (context) => {
    const { metric = [], evaluator, judging } = context.options
    const metrics = metric.map(
      (given) =>
        textMetrics.find(({ name }) => name.toLowerCase() === given.toLowerCase())?.name ??
        (path.extname(given) ? { module: path.resolve(given) } : given),
    )
    const spec = rescoringSpec(context.lab.db, context.args[0], { metrics, evaluator, judging })
    return runSpec(context, spec, spec.name)
  })
}
