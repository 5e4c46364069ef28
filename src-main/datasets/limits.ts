import { InputError } from '../foundation/errors.ts'

const MB = 1024 * 1024

/** Each is well above what the published data sets need. docs/data.md states them. */
export const limits = {
  files: 10_000,
  rows: 10_000_000,
  rowCharacters: 32 * MB,
  nesting: 64,
  rowGroupBytes: 2048 * MB,
  bankBytes: 500 * MB,
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / MB).toFixed(1))} MB`
}

export function checkNesting(value: unknown, source: string, depth = 1): void {
  if (typeof value !== 'object' || value === null) return
  if (depth > limits.nesting) {
    throw new InputError(`${source} is nested more than ${limits.nesting} levels deep. Is it the right file?`)
  }
  for (const child of Object.values(value)) checkNesting(child, source, depth + 1)
}
