// A sweep mirrors the spec, with a list of values in place of each value that it varies.
import path from 'node:path'
import { sort } from 'd3'
import { isModule, type ModuleEntry } from '../../foundation/modules/entry.ts'
import type { MethodChoice } from '../../methods/method-choice.ts'

type Node = Record<string, unknown>

export interface SweptKey {
  /** Such as "personas.count", or "methods.id-tap.temperature" for an option of the method with that label. */
  name: string
  /** The keys that lead to the value in the spec. */
  keys: string[]
  /** The keys that lead to the list in the sweep, where they may be joined by dots. */
  place: string[]
  /** A list, once the spec is valid. */
  values: unknown[]
}

export type Choice = [key: SweptKey, value: unknown]

/** The order of these makes the names of the conditions that version 0.1.0 stored. */
const released = [
  ...['personas.count', 'personas.construction', 'feedback.judge', 'feedback.flip'],
  ...['models.generator', 'models.embedder', 'models.judge', 'models.evaluator'],
]

const longestShown = 40

/** In an order that does not depend on how the spec was written. */
export function sweptKeys(sweep: Node): SweptKey[] {
  const below = (node: unknown, place: string[]): SweptKey[] => {
    if (isNode(node)) return Object.entries(node).flatMap(([key, value]) => below(value, [...place, key]))
    // A label may have a dot of its own.
    const keys = [...place[0].split('.'), ...place.slice(1)]
    return node === undefined ? [] : [{ name: place.join('.'), keys, place, values: node as unknown[] }]
  }
  const rank = ({ name }: SweptKey): number => (released.includes(name) ? released.indexOf(name) : released.length)
  return sort(below(sweep, []), rank, ({ name }) => name)
}

export function sweptValues(sweep: Node, name: string): unknown[] | undefined {
  return sweptKeys(sweep).find((key) => key.name === name)?.values
}

/** Version 0.1.0 stored swept models' names without the spaces around them, and a run is found by its stored spec. */
export function withTrimmedModels(sweep: Node): Node {
  if (!isNode(sweep.models)) return sweep
  const trimmed = Object.entries(sweep.models).map(([role, names]) => [
    role,
    Array.isArray(names) ? names.map((name) => (typeof name === 'string' ? name.trim() : name)) : names,
  ])
  return { ...sweep, models: Object.fromEntries(trimmed) }
}

export function combinationsOf(keys: SweptKey[]): Choice[][] {
  return keys.reduce<Choice[][]>(
    (combinations, key) =>
      combinations.flatMap((chosen) => key.values.map((value): Choice[] => [...chosen, [key, value]])),
    [[]],
  )
}

/** How a sweep names a method: by its label, or a module without one by its file's name without the ending. */
export function sweepName(method: MethodChoice | ModuleEntry): string {
  return method.label ?? path.parse(isModule(method) ? method.module : '').name
}

/** A copy of a parsed spec with these values. Null leaves the key out. A key under `data` changes every entry. */
export function withChoices(
  spec: { methods: (MethodChoice | ModuleEntry)[]; data: object[] },
  choices: Choice[],
): Node {
  const changed = structuredClone(spec)
  for (const [{ keys }, value] of choices) {
    const [group, ...rest] = keys
    if (group === 'data') for (const entry of changed.data) set(entry, rest, value)
    else if (group !== 'methods') set(changed, keys, value)
    else set(changed.methods.find((method) => sweepName(method) === rest[0])!.options, rest.slice(1), value)
  }
  return changed
}

/** Each value as a report shows it: distinct, with no folder, and with only the start of a prompt. */
export function shownValues({ keys, values }: SweptKey): (string | number)[] {
  const shown = values.map((value) => {
    if (typeof value === 'number') return value
    if (value === null) return 'default'
    if (isModule(value)) return value.label ?? path.basename(value.module)
    if (typeof value !== 'string')
      return isNode(value) && 'file' in value ? path.basename(String(value.file)) : JSON.stringify(value)
    if (keys.at(-1) === 'file' || keys.at(-1) === 'module') return path.basename(value)
    const text = value.trim()
    return keys[0] === 'models' || text.length <= longestShown
      ? text
      : `${text.slice(0, longestShown).replace(/\s+/g, ' ').toWellFormed()}…`
  })
  return shown.map((value, index) =>
    shown.indexOf(value) === shown.lastIndexOf(value) ? value : `${value} (${index + 1})`,
  )
}

function set(root: object, keys: string[], value: unknown): void {
  let node = root as Node
  for (const key of keys.slice(0, -1)) node = isNode(node[key]) ? node[key] : (node[key] = {})
  if (value === null) delete node[keys.at(-1)!]
  else node[keys.at(-1)!] = structuredClone(value)
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
