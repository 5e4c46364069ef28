import { InputError } from '../../foundation/errors.ts'
import { listed } from '../decision.ts'
import { limits } from '../../foundation/limits.ts'
import type { TextFile } from '../text.ts'
import { checkNames } from './header.ts'
import { jsonEntries } from './json.ts'
import { isFields, isRecordList, type Container, type Entry, type Fields, type Search } from './types.ts'

interface Frame {
  shape: string
  rows: unknown[]
}

/** A whole table in one JSON object, as pandas and R write it. Undefined where the file's objects are its rows. */
export async function openFrame(file: TextFile, objects: Container, search: Search): Promise<Container | undefined> {
  async function read(): Promise<Frame | undefined> {
    const entries: Entry[] = []
    for await (const entry of objects.entries()) if (entries.push(entry) > 1) return undefined
    const [only] = entries
    if (!only || 'damage' in only || !isFields(only.value) || search.isRow(only.value)) return undefined
    return split(only.value, file) ?? (await keyed(only.value, file, search)) ?? lists(only.value, file)
  }
  const shape = (await read())?.shape
  if (shape === undefined) return undefined
  return {
    description: `JSON, ${shape}`,
    isText: true,
    async *entries() {
      for (const [index, value] of (await read())?.rows.entries() ?? []) yield { at: `row ${index + 1}`, value }
    },
  }
}

/** `{ columns: [names], data: [[cells]] }` */
function split({ columns, data }: Fields, { path }: TextFile): Frame | undefined {
  if (!Array.isArray(columns) || !Array.isArray(data) || !data.every(Array.isArray)) return undefined
  const names = checkNames(columns.map(String), path)
  const rows = data.map((cells) => Object.fromEntries(names.map((name, place) => [name, cells[place]])))
  return { shape: 'pandas\' orient="split"', rows }
}

/** `{ column: { label: cell } }` or `{ label: { column: cell } }` */
async function keyed(frame: Fields, file: TextFile, { wanted }: Search): Promise<Frame | undefined> {
  const outer = Object.keys(frame).filter((key) => isFields(frame[key]))
  const values = outer.map((key) => frame[key] as Fields)
  const rest = Object.keys(frame).length - outer.length
  if (outer.length <= rest || Object.values(frame).some(isRecordList)) return undefined
  const keysAt = { 1: new Set<string>(), 2: new Set<string>() } as Record<number, Set<string> | undefined>
  // A sorted frame keeps its labels, so the rows' order is that of the file and not of the numbers.
  await Array.fromAsync(jsonEntries(file, 'values', (key, depth) => keysAt[depth]?.add(key)))
  const inner = [...keysAt[2]!]
  const numbered = (keys: string[]): boolean => keys.every((key) => /^\d+$/.test(key))
  const byRow = numbered(outer) || wanted.lacking(inner).length < wanted.lacking(outer).length
  if (byRow) return { shape: 'pandas\' orient="index"', rows: [...keysAt[1]!].map((label) => frame[label]) }
  // Objects that share no labels are no table, and would make one of quadratic size.
  if (outer.length * inner.length > limits.cells) return undefined
  const rows = inner.map((label) => Object.fromEntries(outer.map((name, place) => [name, values[place][label]])))
  return { shape: 'pandas\' orient="columns"', rows }
}

/** `{ column: [cells] }`, or `{ data: [rows] }` with anything else beside it. */
function lists(frame: Fields, { path }: TextFile): Frame | undefined {
  const names = Object.keys(frame)
  const values = Object.values(frame)
  const ofRows = names.filter((name) => isRecordList(frame[name]))
  if (values.every(Array.isArray) && ofRows.length < names.length) {
    const { length } = values[0]
    if (values.every((cells) => cells.length === length)) {
      const rows = values[0].map((_, row) => Object.fromEntries(names.map((name, place) => [name, values[place][row]])))
      return { shape: 'one list for each column', rows }
    }
    if (ofRows.length === 0)
      throw new InputError(
        `${path} holds the lists ${listed(names)}, which differ in length. Give each one cell a row.`,
      )
  }
  if (ofRows.length > 1) {
    throw new InputError(
      `${path} holds several lists of rows: ${listed(ofRows)}. Join them into one, with a column such as "split" or "user" that tells them apart.`,
    )
  }
  return ofRows.map((name) => ({ shape: `the list ${listed([name])}`, rows: frame[name] as unknown[] }))[0]
}
