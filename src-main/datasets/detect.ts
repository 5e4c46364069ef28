import { serialize } from 'node:v8'
import { InputError } from '../foundation/errors.ts'
import { bankFormat } from './bank.ts'
import { adviceOn, assignColumns, candidates, missingRoles, openingOf, tableColumns, tableRoles } from './columns.ts'
import type { Assignment, ChosenColumns, Opening } from './columns.ts'
import { openContainer } from './containers/index.ts'
import { isFields, isRecordList, type Container, type Fields } from './containers/types.ts'
import { listed, Undecided, type Decision, type Role } from './decision.ts'
import type { ReadingChoices } from './entry.ts'
import type { DataFile } from './files.ts'
import { layouts } from './layouts/index.ts'
import type { Layout } from './layouts/types.ts'
import { limits } from '../foundation/limits.ts'
import { glimpse } from './text.ts'

/** A file, and all that was decided about how to read it. */
export interface DetectedFile extends DataFile {
  container: Container
  layout: Layout
  assignment: Assignment
  decision: Decision
  /** What else it could have been read as. */
  notes: string[]
  /** Whether version 0.1.0 took it for another layout. */
  revised: boolean
}

const rowsTried = 100

export async function isBank(path: string): Promise<boolean> {
  const mark = new RegExp(`[{,]\\s*"format"\\s*:\\s*"${bankFormat}"`)
  return mark.test(String(await glimpse(path, 0))) || mark.test(String(await glimpse(path, -65_536)))
}

/** The one step that decides each file's container, layout and columns. All the files must have one layout. */
export async function detect(files: DataFile[], choices: ReadingChoices): Promise<DetectedFile[]> {
  const detected: DetectedFile[] = []
  for (const file of files) detected.push(await detectFile(file, choices))
  const byLayout = Map.groupBy(detected, ({ layout }) => layout)
  if (byLayout.size === 1) return detected
  const lines = [...byLayout].map(([layout, [{ path }]]) => `\n  ${layout.format}: ${path}`)
  throw new InputError(
    `These files are of ${byLayout.size} formats. Name a file or a folder that holds one:${lines.join('')}`,
  )
}

async function detectFile(file: DataFile, choices: ReadingChoices): Promise<DetectedFile> {
  const { path } = file
  const { columns: chosen = {}, encoding, sheet } = choices
  if (await isBank(path))
    throw new InputError(`${path} is a response bank, not a data set. Name it alone, as data.bank.`)
  const container = await openContainer(path, {
    encoding,
    sheet,
    wanted: tableColumns(chosen),
    isRow: (fields) => isRow(fields, chosen),
  })
  const { description, isText, sheets = [] } = container
  const opening = openingOf(await firstRows(container, path), chosen)
  const offered = { container: description, isText, sheets, names: opening.names.filter(Boolean) }
  try {
    if (sheet !== undefined && sheets.length === 0)
      throw new Undecided(`${path} is no workbook, so it has no sheet "${sheet}". Remove data.sheet.`)
    const [layout, ...others] = fitting(opening)
    if (!layout) throw unknownLayout(path, opening)
    const assignment = assignColumns(layout.roles ?? [], opening, path)
    // A list of messages or a preference beside a table's columns is one more column, unless the user says otherwise.
    const rivals = layout.roles?.includes('output') ? others : []
    const settled = Object.keys(chosen).length > 0
    const notes = [
      ...(container.notes ?? []),
      ...assignment.notes,
      ...(settled ? [] : doubtsAbout(layout, rivals, opening)),
    ]
    const roles = [...new Set([layout, ...rivals].flatMap((each) => each.roles ?? tableRoles))]
    const decision = { ...offered, roles, columns: assignment.columns }
    const { messages = 'data' } = assignment.columns
    const revised =
      rivals.some(({ format }) => /^(prefeval|ultrachat)/.test(format)) ||
      (messages !== 'data' && candidates('messages', opening).includes('data'))
    return { ...file, container, layout, assignment, decision, notes, revised }
  } catch (error) {
    throw error instanceof Undecided ? new Undecided(error.message, { ...error.known, ...offered }) : error
  }
}

/** The layouts that fit, in the order of preference. Choosing a role's column rules out those without that role. */
function fitting(opening: Opening): Layout[] {
  const roles = Object.entries(opening.chosen).flatMap(([role, name]) => (name ? (role as Role) : []))
  return layouts.filter((layout) => roles.every((role) => layout.roles?.includes(role)) && layout.matches(opening))
}

/** A table in one JSON object may have a row's names for its keys, but holds a list or an object under each. */
function isRow(fields: Fields, chosen: ChosenColumns): boolean {
  const opening = openingOf([fields], chosen)
  const hasCell = Object.values(fields).some((value) => typeof value !== 'object')
  if (missingRoles(opening.names, chosen).length === 0)
    return hasCell && !candidates('output', opening).some((name) => isFields(fields[name]))
  if (candidates('messages', openingOf([fields], {})).length > 0 || 'golds' in fields) return true
  return hasCell && (isRecordList(fields.profile) || fitting(opening).length > 0)
}

async function firstRows(container: Container, path: string): Promise<Fields[]> {
  const rows: Fields[] = []
  let damage: string | undefined
  let tried = 0
  let bytes = 0
  for await (const entry of container.entries()) {
    if ('damage' in entry) damage ??= `${entry.at}: ${entry.damage}`
    else if (isFields(entry.value)) {
      rows.push(entry.value)
      bytes += serialize(entry.value).length
    }
    if (++tried === rowsTried || bytes > limits.rowCharacters) break
  }
  if (rows.length > 0) return rows
  if (damage) throw new InputError(`${path}, ${damage}. Mend it and try again.`)
  const advice = tried > 0 ? ' Write each row as an object (in pandas, orient="records").' : ''
  throw new InputError(`${path} has no rows with named fields.${advice}`)
}

function doubtsAbout(layout: Layout, rivals: Layout[], opening: Opening): string[] {
  const [messages] = rivals.some(({ roles }) => roles?.includes('messages')) ? candidates('messages', opening) : []
  if (messages) return [`It is read as a table. To read the chats in "${messages}" instead, set data.columns.messages.`]
  const unused = layout.format.startsWith('prefeval')
    ? [...candidates('user', opening), ...candidates('output', opening)]
    : []
  if (unused.length === 0) return []
  return [
    `It is read as PrefEval, which has no use for ${listed(unused)}. If it is a table of your own, name its user and output in data.columns.`,
  ]
}

function unknownLayout(path: string, { names, rows, chosen }: Opening): InputError {
  if (names.includes('golds')) {
    return new InputError(
      `${path} holds LaMP's answers. Name the questions file, and keep this one beside it as <split>_outputs.json.`,
    )
  }
  const advice = rows.some(({ profile }) => isRecordList(profile))
    ? 'Of LaMP, tasks 4 and 5 are read; of LongLaMP, tasks 2, 3 and 4. For a table of your own with a list named "profile", name its columns in data.columns.'
    : adviceOn(names, chosen)
  return new Undecided(`${path} has rows with the fields ${listed(names)}, which fit no known layout. ${advice}`)
}
