/** A spec as its file has it. The form changes single keys, so those that it does not show are kept. */
export type Draft = Record<string, unknown>

export type Path = (string | number)[]

export function valueAt(document: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isContainer(value) ? value[key] : undefined), document)
}

/** A copy with one value changed. `undefined` removes the key, and any section that is then empty. */
export function withValue(document: unknown, [key, ...below]: Path, value: unknown): unknown {
  if (key === undefined) return value
  const changed = withValue(valueAt(document, [key]), below, value)
  if (Array.isArray(document)) return document.with(Number(key), changed ?? {})
  const entries = Object.entries({ ...(isContainer(document) && document), [key]: changed })
  const kept = entries.filter(([, each]) => each !== undefined)
  return kept.length > 0 ? Object.fromEntries(kept) : undefined
}

/** Lists may be written as their only entry, and entries as a name alone: `naive` for `{ name: naive }`. */
export function entriesOf(value: unknown, nameKey: string): Draft[] {
  return [value ?? []].flat().map((entry) => (isContainer(entry) ? entry : { [nameKey]: entry }))
}

function isContainer(value: unknown): value is Draft {
  return typeof value === 'object' && value !== null
}
