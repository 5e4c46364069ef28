import { basename } from 'node:path'
import { InputError } from '../foundation/errors.ts'
import { prompt } from '../foundation/prompts.ts'
import { isFields } from './containers/types.ts'
import { listed } from './decision.ts'
import { detect, type DetectedFile } from './detect.ts'
import type { ReadingChoices } from './entry.ts'
import { filesAt, splitsOf } from './files.ts'
import type { Row } from './layouts/types.ts'
import { limits } from '../foundation/limits.ts'
import { createTally, type Tally } from './tally.ts'
import type { Dataset } from './types.ts'

interface ReadOptions extends ReadingChoices {
  /** How many users to sample. Without it, all are held in memory. */
  users?: number
  seed?: number
  signal?: AbortSignal
}

/** Streams a file, a pattern's files or a folder, whose layout is told from the content. */
export async function readDataset(
  path: string,
  { users: size = Infinity, seed = 1, signal, ...choices }: ReadOptions = {},
): Promise<Dataset> {
  const { files: found, workbooks } = await filesAt(path)
  const files = await detect(found, choices)
  const [{ layout, decision }] = files
  const tally = createTally()
  const reading = {
    rows: () => rowsOf(files, tally, signal),
    rowsAgain: () => rowsOf(files, createTally(), signal),
    size,
    seed,
    tally,
  }
  const { users, totals, format = layout.format } = await layout.read(reading)
  const skipped = tally.skipped()
  if (totals.users === 0) {
    const lines = skipped.map(({ reason, count, first }) => `\n  ${count} skipped: ${reason} (first: ${first})`)
    const advice = layout.roles ? `, or choose other columns than ${columnsIn(files[0])} in data.columns` : ''
    throw new InputError(`${path} has no usable user. Mend these rows${advice}:${lines.join('')}`)
  }
  return {
    format,
    task: prompt(`tasks/${layout.task}`),
    responseTokens: layout.responseTokens,
    users,
    totals,
    skipped,
    notes: [...notesOnFiles(files, workbooks), ...tally.notes()],
    decision,
    revised: tally.revised() || files.some((file) => file.revised),
  }
}

function columnsIn({ decision }: DetectedFile): string {
  return listed(Object.values(decision.columns))
}

function notesOnFiles(files: DetectedFile[], workbooks: string[]): string[] {
  const [first] = files
  const splits = splitsOf(files)
  const unread = first.layout.format.startsWith('lamp') ? [] : files.flatMap(({ answers }) => answers ?? [])
  const unlike = files.find((file) => columnsIn(file) !== columnsIn(first))
  return [
    splits.length > 1 && `The splits ${splits.join(', ')} are read together. For one, name ${splits[0]}*`,
    ...unread.map(
      (file) => `${basename(file)} is named like LaMP's answers, and was not read. If it holds rows, rename it.`,
    ),
    workbooks.length > 0 &&
      `Workbooks in a folder of other data files are not read: ${listed(workbooks.map((file) => basename(file)))}`,
    unlike &&
      `The files name their columns differently: ${basename(first.path)} has ${columnsIn(first)}, and ${basename(unlike.path)} has ${columnsIn(unlike)}.`,
    ...new Set(files.flatMap(({ notes }) => notes)),
  ].filter((note) => typeof note === 'string')
}

async function* rowsOf(files: DetectedFile[], tally: Tally, signal: AbortSignal | undefined): AsyncGenerator<Row> {
  let count = 0
  for (const file of files) {
    for await (const entry of file.container.entries()) {
      signal?.throwIfAborted()
      if (++count > limits.rows)
        throw new InputError(`${file.path} takes the data past ${limits.rows} rows. Use a part of it.`)
      const at = files.length > 1 ? `${file.path}, ${entry.at}` : entry.at
      if (entry.revised) tally.revise()
      if ('damage' in entry) tally.skip(entry.damage, at)
      else if (!isFields(entry.value)) tally.skip('not a row with named fields', at)
      else {
        const columns = file.assignment.columnsOf(entry.value, tally)
        yield { index: count, fields: entry.value, columns, file, at, unquoted: entry.unquoted }
      }
    }
  }
}
