import path from 'node:path'

/** Changes each path in a valid spec. A module's options are its own, whatever they are called. */
export function mapPaths<Shape>(spec: Shape, change: (file: string, key: string) => string): Shape {
  /** `keys` lead to the node. A list's entries have the list's keys, as the values of a sweep must. */
  function mapped(node: unknown, keys: string[]): unknown {
    const key = keys.at(-1)!
    if (keys[0] === 'sweep' && keys[1] === 'methods') return node
    if (typeof node === 'string') return ['file', 'bank', 'module'].includes(key) ? change(node, key) : node
    if (Array.isArray(node)) return node.map((entry) => mapped(entry, keys))
    if (typeof node !== 'object' || node === null) return node
    if ('module' in node) return { ...node, module: mapped(node.module, ['module']) }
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

/** A spec with the paths of another, which names the same files in the same order. */
export function withPathsOf<Shape>(spec: Shape, other: unknown): Shape {
  const paths: string[] = []
  mapPaths(other, (file) => (paths.push(file), file))
  return mapPaths(spec, () => paths.shift()!)
}
