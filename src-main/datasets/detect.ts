import { InputError } from '../foundation/errors.ts'
import { bankFormat } from './bank.ts'
import { entriesOf, glimpse } from './containers/index.ts'
import { isFields, type Fields } from './containers/types.ts'
import type { DataFile } from './files.ts'
import { missingColumns } from './layouts/columns.ts'
import { layouts } from './layouts/index.ts'
import type { Layout } from './layouts/types.ts'

const rowsTried = 100

export function isHeader(names: string[]): boolean {
  return missingColumns(names).length === 0
}

export async function isBank(path: string): Promise<boolean> {
  const mark = new RegExp(`[{,]\\s*"format"\\s*:\\s*"${bankFormat}"`)
  return mark.test(await glimpse(path, 0)) || mark.test(await glimpse(path, -65_536))
}

/** The one layout that all the files have. */
export async function detectLayout(files: DataFile[]): Promise<Layout> {
  const examples = new Map<Layout, string>()
  for (const { path } of files) {
    const layout = await layoutOf(path)
    if (!examples.has(layout)) examples.set(layout, path)
  }
  if (examples.size === 1) return [...examples.keys()][0]
  const lines = [...examples].map(([layout, path]) => `\n  ${layout.format}: ${path}`)
  throw new InputError(
    `These files are of ${examples.size} formats. Name a file or a folder that holds one:${lines.join('')}`,
  )
}

async function layoutOf(path: string): Promise<Layout> {
  if (await isBank(path))
    throw new InputError(`${path} is a response bank, not a data set. Name it alone, as data.bank.`)
  let first: Fields | undefined
  let damage: string | undefined
  let tried = 0
  for await (const entry of entriesOf(path, isHeader)) {
    if ('damage' in entry) damage ??= `${entry.at}: ${entry.damage}`
    else if (isFields(entry.value)) {
      const fields = entry.value
      const layout = layouts.find((each) => each.matches(fields))
      if (layout) return layout
      first ??= fields
    }
    if (++tried === rowsTried) break
  }
  if (first) throw new InputError(unknownLayout(path, first))
  throw new InputError(damage ? `${path}, ${damage}. Mend it and try again.` : `${path} has no rows with named fields.`)
}

function unknownLayout(path: string, fields: Fields): string {
  const keys = Object.keys(fields)
  if (keys.includes('golds')) {
    return `${path} holds LaMP's answers. Name the questions file, and keep this one beside it as <split>_outputs.json.`
  }
  const found = `${path} has rows with the fields ${
    keys
      .slice(0, 12)
      .map((key) => JSON.stringify(key.slice(0, 40)))
      .join(', ') || '(none)'
  }`
  const advice = keys.includes('profile')
    ? 'Of LaMP, tasks 4 and 5 are read; of LongLaMP, tasks 2, 3 and 4. Your own rows must have no list named "profile".'
    : `For your own data give each row user, input and output (missing: ${missingColumns(keys).join(', ')}).`
  return `${found}, which fit no known layout. ${advice}`
}
