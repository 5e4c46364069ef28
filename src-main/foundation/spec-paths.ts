import path from 'node:path'

/** Where options stand with no `module` beside them. */
const optionPlaces = /^(sweep\.methods|sweep\.feedback\.judge\.(?!module$).*|assistants\.parameters)(\.|$)/

/** Changes each path in a valid spec. A module's options and an endpoint's parameters are its own, whatever they are called. */
export function mapPaths<Shape>(spec: Shape, change: (file: string, keys: string[]) => string): Shape {
  /** `keys` lead to the node. A list's entries have the list's keys, as the values of a sweep must. */
  function mapped(node: unknown, keys: string[]): unknown {
    const key = keys.at(-1)!
    if (optionPlaces.test(keys.join('.'))) return node
    if (typeof node === 'string') return ['file', 'bank', 'module'].includes(key) ? change(node, keys) : node
    if (Array.isArray(node)) return node.map((entry) => mapped(entry, keys))
    if (typeof node !== 'object' || node === null) return node
    if ('module' in node) return { ...node, module: mapped(node.module, [...keys, 'module']) }
    return Object.fromEntries(
      Object.entries(node).map(([own, value]) => [
        own,
        mapped(value, [...keys, ...(keys[0] === 'sweep' ? own.split('.') : [own])]),
      ]),
    )
  }
  return mapped(JSON.parse(JSON.stringify(spec)), []) as Shape
}

/** For whatever leaves the lab, since folders can name their owner. */
export function withoutFolders<Shape>(spec: Shape): Shape {
  return mapPaths(spec, (file) => path.basename(file))
}

/** A spec with the paths of another, which names the same files under the same keys, in whatever order those are written. */
export function withPathsOf<Shape>(spec: Shape, other: unknown): Shape {
  const paths: Record<string, string[]> = {}
  mapPaths(other, (file, keys) => ((paths[keys.join('.')] ??= []).push(file), file))
  return mapPaths(spec, (file, keys) => paths[keys.join('.')]?.shift() ?? file)
}
