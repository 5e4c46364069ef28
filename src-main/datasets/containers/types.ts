export type Fields = Record<string, unknown>

/** `at` is its place in the file: "line 3", "item 7". */
export type Entry = { at: string; value: unknown } | { at: string; damage: string }

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
