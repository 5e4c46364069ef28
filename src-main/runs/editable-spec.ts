import { isDeepStrictEqual } from 'node:util'
import { InputError } from '../foundation/errors.ts'
import { resourcePath } from '../foundation/locations.ts'
import type { Run } from '../store/runs.ts'
import type { Spec } from './kind.ts'
import { parseSpec, withAbsolutePaths, type SpecInput } from './spec.ts'

type Node = Record<string, unknown>

/**
 * A run's spec as a person would write it: without the values that follow from the others, such as the label made of a
 * model's name. So those follow again when the spec is changed.
 */
export function editableSpec({ id, spec: stored, origin }: Run): SpecInput {
  const parsed = parseSpec(stored, `Run ${id}`)
  // A run file names no folders. A sample's data lies beside it.
  const spec = origin === 'sample' ? withAbsolutePaths(parsed, resourcePath('samples')) : parsed
  const draft: Node = structuredClone({ ...spec })

  /** Whether the keys could go without changing what the spec means. If not, they stay. */
  function drop(places: [Node, string][]): boolean {
    const values = places.map(([node, key]) => node[key])
    for (const [node, key] of places) node[key] = undefined
    if (means(draft, spec)) return true
    places.forEach(([node, key], index) => (node[key] = values[index]))
    return false
  }
  function prune(node: unknown): void {
    if (Array.isArray(node)) return node.forEach(prune)
    if (typeof node !== 'object' || node === null) return
    for (const [key, value] of Object.entries(node)) if (!drop([[node as Node, key]])) prune(value)
  }

  // This list says which keys were left out, so it can only go together with them.
  if (Array.isArray(draft.inherit)) drop(['inherit', ...draft.inherit].map((path) => placeOf(draft, path)))
  prune(draft)
  return asJson(draft) as SpecInput
}

function means(draft: Node, spec: Spec): boolean {
  try {
    return isDeepStrictEqual(asJson(parseSpec(asJson(draft), 'The spec')), asJson(spec))
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

function placeOf(root: Node, path: string): [Node, string] {
  const keys = path.split('.')
  return [keys.slice(0, -1).reduce((node, key) => node[key] as Node, root), keys.at(-1)!]
}

/** Without the keys that are undefined. */
function asJson(value: object): unknown {
  return JSON.parse(JSON.stringify(value))
}
