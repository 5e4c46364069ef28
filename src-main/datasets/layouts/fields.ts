import { isFields, type Fields } from '../containers/types.ts'

/** Ids, years and ratings come as text or numbers, and text may be padded. Anything else is empty. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return (value.includes('\r') ? value.replace(/\r\n?/g, '\n') : value).trim()
  return ['number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : ''
}

export function recordsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : []
}
