import { InputError } from '../foundation/errors.ts'

export type Role = 'user' | 'instruction' | 'input' | 'output' | 'split' | 'messages'

/** The name of the column that has each role. */
export type Columns = Partial<Record<Role, string>>

/** What a file offers to `data.columns`, `data.encoding` and `data.sheet`, and what is taken. */
export interface Decision {
  /** In words: "CSV with semicolons", "Excel workbook, sheet "Replies"". */
  container: string
  /** Whether it is text, and so has an encoding. */
  isText: boolean
  sheets: string[]
  /** Every column, in the file's order. */
  names: string[]
  /** The roles that a column can be given. */
  roles: Role[]
  columns: Columns
  /** The columns between which the user must choose, for each role that has several. */
  rivals?: Partial<Record<Role, string[]>>
}

/** A refusal that a choice of columns, encoding or sheet can settle. It carries what there is to choose from. */
export class Undecided extends InputError {
  readonly known: Partial<Decision>
  constructor(message: string, known: Partial<Decision> = {}) {
    super(message)
    this.known = known
  }
}

/** Names for a message, which stays short whatever the file holds. */
export function listed(names: string[]): string {
  const shown = names.slice(0, 12).map((name) => JSON.stringify(name.slice(0, 40)))
  return [...shown, ...(names.length > shown.length ? ['…'] : [])].join(', ') || '(none)'
}
