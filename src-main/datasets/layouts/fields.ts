import { isFields, type Fields } from '../containers/types.ts'
import type { Columns, Role } from '../decision.ts'

/** Ids, years and ratings come as text or numbers, and text may be padded. Accents are composed, so that equal words match. Anything else is empty. */
export function textOf(value: unknown): string {
  if (typeof value === 'string')
    return (value.includes('\r') ? value.replace(/\r\n?/g, '\n') : value).trim().normalize()
  return ['number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : ''
}

export function recordsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : []
}

export function cellOf({ fields, columns }: { fields: Fields; columns: Columns }, role: Role): unknown {
  const key = columns[role]
  return key === undefined ? undefined : fields[key]
}
