export type Fields = Record<string, unknown>

/** `at` is its place in the file: "line 3", "item 7". */
export type Entry = { at: string; value: unknown } | { at: string; damage: string }

/** Whether a line is a comment or a Markdown fence, as left by hand or by a paste. */
export function isRemark(line: string): boolean {
  return /^(#|\/\/|```\w*$)/.test(line)
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
