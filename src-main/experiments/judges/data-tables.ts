import { integer, number, text, type Contents, type DataTable } from '../../reports/data-tables/table.ts'
import { storedItems, type StoredItem } from './exhibits.ts'
import { judgesSpec } from './spec.ts'

interface Item extends StoredItem {
  judge: string
  file: string
}

/** An item's texts are stored under the labels that its screen shows. */
const quoted =
  (...labels: string[]) =>
  ({ exhibit }: Item): string | undefined =>
    exhibit.context.find(({ label }) => labels.includes(label))?.text

function creditOf({ result: { pair } }: Item): number | null {
  if (!pair || pair.verdict === null) return null
  return pair.better === 0 ? pair.verdict : 1 - pair.verdict
}

export const itemsTable: DataTable = {
  name: 'items',
  description: "One row for each labelled item and judge, with the item's texts and the judgement.",
  read: (db, run): Contents<Item> => ({
    columns: [
      text('source', () => run.source),
      text('judge', ({ judge }) => judge),
      text('file', ({ file }) => file),
      integer('item', ({ item }) => item + 1),
      text('outcome', ({ outcome }) => outcome),
      integer('label', ({ result }) => result.pair && result.pair.better + 1),
      number('verdictFor1', ({ result }) => result.pair?.verdict),
      number('chanceFor1', ({ result }) => result.pair?.chance),
      number('accuracy', creditOf),
      number('rating', ({ result }) => result.dialogue?.rating),
      number('score', ({ result }) => result.dialogue?.score),
      text('metric', ({ result, exhibit }) => result.na && exhibit.title),
      text('profile', quoted('Person')),
      text('preference', quoted('Stated preference')),
      text('earlier', quoted('Earlier message and reply')),
      text('input', quoted('Request', 'Message')),
      text('reference', quoted('Reference')),
      text('output1', ({ result, exhibit }) => result.pair && exhibit.judged[0].text),
      text('output2', ({ result, exhibit }) => result.pair && exhibit.judged[1].text),
      text('dialogue', ({ result, exhibit }) => result.dialogue && exhibit.judged[0].text),
      number('ms', ({ result }) => result.milliseconds),
    ],
    parts: judgesSpec.parse(run.spec).judges.flatMap((judge) =>
      run.manifest.data.map(
        ({ name }, file) =>
          () =>
            storedItems(db, { runId: run.id, judge, file }).map((item) => ({ ...item, judge, file: name })),
      ),
    ),
  }),
}
