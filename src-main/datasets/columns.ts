import type { Fields, WantedColumns } from './containers/types.ts'
import { listed, Undecided, type Columns, type Decision, type Role } from './decision.ts'
import type { ReadingChoices } from './entry.ts'
import { textOf } from './layouts/fields.ts'
import { isConversation } from './layouts/messages.ts'
import type { Tally } from './tally.ts'

export type ChosenColumns = NonNullable<ReadingChoices['columns']>

/** A file's first rows, from which its layout and columns are decided. */
export interface Opening {
  rows: Fields[]
  /** The keys of all those rows. */
  names: string[]
  chosen: ChosenColumns
}

export interface Assignment {
  columns: Columns
  /** Rival columns that were passed over. */
  notes: string[]
  /** The same for one row, which in JSON may name its fields otherwise than the first rows do. */
  columnsOf(fields: Fields, tally: Tally): Columns
}

/** The names that tell a role, the surest first. Messages are told by their content. */
const usualNames: Record<Role, string[]> = {
  user: ['user', 'userid', 'username', 'author', 'writer'],
  instruction: ['instruction'],
  input: ['input', 'prompt', 'question', 'query'],
  output: ['output', 'response', 'answer', 'reply', 'completion', 'reference'],
  split: ['split'],
  messages: [],
}

export const tableRoles: Role[] = ['user', 'instruction', 'input', 'output', 'split']

/** Without letter case, spaces and punctuation. */
export function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}

export function openingOf(rows: Fields[], chosen: ChosenColumns): Opening {
  return { rows, names: [...new Set(rows.flatMap((row) => Object.keys(row)))], chosen }
}

function spelledLike(name: string, names: string[]): string[] {
  return names.includes(name) ? [name] : names.filter((each) => plain(each) !== '' && plain(each) === plain(name))
}

/** The columns that could have a role, the surest first. A column that was chosen for one role has no other. */
export function candidates(role: Role, { rows, names, chosen }: Opening): string[] {
  const choice = chosen[role]
  if (choice !== undefined) return choice === null ? [] : spelledLike(choice, names)
  const taken = Object.values(chosen).flatMap((name) => (name ? spelledLike(name, names) : []))
  const free = names.filter((name) => !taken.includes(name))
  if (role === 'messages') {
    const chats = free.filter((name) => rows.some((row) => isConversation(row[name], name)))
    return chats.toSorted((a, b) => Number(b === role) - Number(a === role))
  }
  const spellings = Map.groupBy(free, plain)
  const found = usualNames[role].flatMap((name) => spellings.get(name) ?? [])
  // Dolly's "context" is Alpaca's "input".
  const instructed = spellings.has('instruction') || Boolean(chosen.instruction)
  return role === 'input' && found.length === 0 && instructed ? (spellings.get('context') ?? []) : found
}

/** What a table with these columns lacks. An instruction can stand for the input. */
export function missingRoles(names: string[], chosen: ChosenColumns): Role[] {
  const has = (role: Role): boolean => candidates(role, { rows: [], names, chosen }).length > 0
  const present = {
    user: chosen.user === null || has('user'),
    input: has('input') || has('instruction'),
    output: has('output'),
  }
  return (['user', 'input', 'output'] as const).filter((role) => !present[role])
}

/** Why no table can be read from these columns, and what to do. */
export function adviceOn(names: string[], chosen: ChosenColumns): string {
  const missing = missingRoles(names, chosen)
  const alone = missing.includes('user') ? ' If one person wrote every row, set data.columns.user to null.' : ''
  return (
    absentChoice(names, chosen) ??
    `For your own data give each row user, input and output (missing: ${missing.join(', ')}), or say which column is which in data.columns.${alone}`
  )
}

export function tableColumns(chosen: ChosenColumns): WantedColumns {
  return {
    inWords: 'user, input and output',
    lacking: (names) => missingRoles(names, chosen),
    advice: (names) => adviceOn(names, chosen),
  }
}

function absentChoice(names: string[], chosen: ChosenColumns): string | undefined {
  const absent = Object.entries(chosen).find(([, name]) => name && spelledLike(name, names).length === 0)
  return (
    absent && `No column is called "${absent[1]}", as data.columns.${absent[0]} has it. Choose from: ${listed(names)}.`
  )
}

/**
 * Gives each role one column. Of two that one row holds, the first is taken, with a note, where it bears the role's own
 * name, where they agree, or where both name the user. Otherwise the user must choose.
 */
export function assignColumns(roles: Role[], opening: Opening, source: string): Assignment {
  const { rows, names, chosen } = opening
  const columns: Columns = {}
  const unsettled: Decision['rivals'] = {}
  const notes: string[] = []
  const doubts = [absentChoice(names, chosen) ?? []].flat()
  const passedOver = new Set<string>()
  for (const role of roles) {
    const [first, ...others] = candidates(role, opening)
    if (first === undefined) continue
    const rivals = others.filter((name) => rows.some((row) => first in row && name in row))
    const sure = role === 'user' || plain(first) === role
    const differs = (name: string): boolean =>
      role === 'messages' || rows.some((row) => ![textOf(row[first]), ''].includes(textOf(row[name])))
    const open = rivals.filter((name) => plain(name) === plain(first) || (!sure && differs(name)))
    if (open.length > 0) {
      unsettled[role] = [first, ...open]
      doubts.push(`both "${first}" and ${listed(open)} could be the ${role}. Choose one as data.columns.${role}.`)
      continue
    }
    columns[role] = first
    for (const rival of rivals) passedOver.add(rival)
    if (rivals.length > 0) {
      notes.push(
        `The column "${first}" is taken as the ${role}, though ${listed(rivals)} could be. To settle it, set data.columns.${role}.`,
      )
    }
  }
  if (doubts.length > 0)
    throw new Undecided(`${source}: ${doubts.join(' Also, ')}`, { names, roles, columns, rivals: unsettled })

  const taken = Object.values(columns)
  const settled = new Set([...taken, ...passedOver])
  const telling = new Set(roles.flatMap((role) => (chosen[role] ? plain(chosen[role]) : usualNames[role])))
  for (const name of names) if (!telling.has(plain(name))) settled.add(name)

  function columnsOf(fields: Fields, tally: Tally): Columns {
    const keys = Object.keys(fields)
    // A rival never stands in for a field that the row leaves out.
    if (keys.some((key) => passedOver.has(key)) && !taken.every((name) => name in fields)) tally.revise()
    if (keys.every((key) => settled.has(key) || !telling.has(plain(key)))) return columns
    const own = { rows: [], names: keys.filter((key) => !passedOver.has(key)), chosen }
    const found = { ...columns }
    for (const role of roles) {
      const [first, ...rivals] = candidates(role, own)
      if (first === undefined) continue
      found[role] = first
      if (first !== columns[role]) tally.note(`Rows whose ${role} is taken from "${first}", unlike the first rows'`)
      if (rivals.length > 0) tally.note(`Rows whose ${role} is taken from "${first}", though "${rivals[0]}" could be`)
    }
    return found
  }
  return { columns, notes, columnsOf }
}
