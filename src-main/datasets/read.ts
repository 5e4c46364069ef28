import { basename } from 'node:path'
import { InputError } from '../foundation/errors.ts'
import { prompt } from '../foundation/prompts.ts'
import { entriesOf } from './containers/index.ts'
import { isFields } from './containers/types.ts'
import { detectLayout, isHeader } from './detect.ts'
import { dataFiles, splitsOf, type DataFile } from './files.ts'
import type { Row } from './layouts/types.ts'
import { limits } from './limits.ts'
import { createTally, type Tally } from './tally.ts'
import type { Dataset } from './types.ts'

interface ReadOptions {
  /** How many users to sample. Without it, all are held in memory. */
  users?: number
  seed?: number
  signal?: AbortSignal
}

/** Streams a file, a pattern's files or a folder, whose layout is told from the content. */
export async function readDataset(
  path: string,
  { users: size = Infinity, seed = 1, signal }: ReadOptions = {},
): Promise<Dataset> {
  const files = await dataFiles(path)
  const layout = await detectLayout(files)
  const tally = createTally()
  const { users, totals } = await layout.read({
    rows: () => rowsOf(files, tally, signal),
    rowsAgain: () => rowsOf(files, createTally(), signal),
    size,
    seed,
    tally,
  })
  const skipped = tally.skipped()
  if (totals.users === 0) {
    const lines = skipped.map(({ reason, count, first }) => `\n  ${count} skipped: ${reason} (first: ${first})`)
    throw new InputError(`${path} has no usable user. Mend these rows:${lines.join('')}`)
  }
  const splits = splitsOf(files)
  const mixed =
    splits.length > 1 ? [`The splits ${splits.join(', ')} are read together. For one, name ${splits[0]}*`] : []
  const unread = layout.format.startsWith('lamp') ? [] : files.flatMap(({ answers }) => answers ?? [])
  const passedOver = unread.map(
    (file) => `${basename(file)} is named like LaMP's answers, and was not read. If it holds rows, rename it.`,
  )
  return {
    format: layout.format,
    task: prompt(`tasks/${layout.task}`),
    responseTokens: layout.responseTokens,
    users,
    totals,
    skipped,
    notes: [...mixed, ...passedOver, ...tally.notes()],
  }
}

async function* rowsOf(files: DataFile[], tally: Tally, signal: AbortSignal | undefined): AsyncGenerator<Row> {
  let count = 0
  for (const file of files) {
    for await (const entry of entriesOf(file.path, isHeader)) {
      signal?.throwIfAborted()
      if (++count > limits.rows)
        throw new InputError(`${file.path} takes the data past ${limits.rows} rows. Use a part of it.`)
      const at = files.length > 1 ? `${file.path}, ${entry.at}` : entry.at
      if ('damage' in entry) tally.skip(entry.damage, at)
      else if (isFields(entry.value)) yield { fields: entry.value, file, at }
      else tally.skip('not a row with named fields', at)
    }
  }
}
