import type { Table } from '../../../figures/types.ts'
import type { AssistantSummary } from '../scores/summary.ts'
import { assistant, column } from './columns.ts'

export function memoryTable(summaries: AssistantSummary[]): Table {
  return {
    id: 'memory',
    title: 'Memory',
    caption: 'Accuracy, number and use of the explicit and implicit facts that each assistant recalled',
    columns: [
      assistant,
      column('facts', 'Facts'),
      column('accuracy', 'Accuracy', 'percent'),
      column('correctFacts', 'Correct per profile', 'decimal'),
      column('used', 'Used', 'percent'),
      column('profiles', 'Profiles', 'count'),
      column('withFacts', 'With facts', 'count'),
      column('listedFacts', 'Listed', 'count'),
      column('failedChecks', 'Failed checks', 'count'),
    ],
    rows: summaries.flatMap(({ label, memory }) =>
      Object.entries(memory ?? {}).map(([facts, { accuracy, correctFacts, used, listedFacts, failedChecks }]) => ({
        cells: {
          assistant: label,
          facts,
          accuracy,
          correctFacts,
          used: used.mean,
          profiles: correctFacts.n,
          withFacts: accuracy.n,
          listedFacts,
          failedChecks,
        },
        selection: { assistant: label, memory: facts },
      })),
    ),
    notes: [
      'Means with 95% t intervals over profiles. Accuracy is over the profiles with checked facts of that kind.',
      '"Correct per profile" and "Profiles" leave out a profile with a failed check. "Listed" and "Failed checks" are totals.',
      'The assistant says whether a fact is explicit or implicit. "Used" is the share of correct facts that, by the judge, a reply made use of.',
    ],
  }
}
