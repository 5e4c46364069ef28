import { InputError } from './errors.ts'

const MB = 1024 * 1024

/** Each is well above what the published data sets need. docs/data.md states them. */
export const limits = {
  files: 10_000,
  rows: 5_000_000,
  rowCharacters: 32 * MB,
  nesting: 64,
  documentKeys: 200,
  documentListItems: 5000,
  documentAliases: 1000,
  workbookBytes: 200 * MB,
  cells: 20_000_000,
  rowGroupBytes: 1024 * MB,
  bankBytes: 500 * MB,
  answersBytes: 100 * MB,
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / MB).toFixed(1))} MB`
}

export function checkNesting(value: unknown, source: string, depth = 1): void {
  if (typeof value !== 'object' || value === null) return
  if (depth > limits.nesting) throw tooDeep(source)
  for (const child of Object.values(value)) checkNesting(child, source, depth + 1)
}

/** For JSON, whose one long value may be a whole table. */
export const asJsonLines = ' If it is a whole table, write it as JSON Lines (in pandas, orient="records", lines=True).'

export function rowTooLong(source: string, advice = ''): InputError {
  return new InputError(
    `${source} is longer than ${megabytes(limits.rowCharacters)}, the limit for one row. Shorten or remove it.${advice}`,
  )
}

export function tooDeep(source: string): InputError {
  return new InputError(`${source} is nested more than ${limits.nesting} levels deep. Is it the right file?`)
}
