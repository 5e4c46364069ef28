import path from 'node:path'

/** Changes each path in a valid spec. A module's options are its own, whatever they are called. */
export function mapPaths<Shape>(spec: Shape, change: (file: string, key: string) => string): Shape {
  function mapped(node: unknown): unknown {
    if (Array.isArray(node)) return node.map(mapped)
    if (typeof node !== 'object' || node === null) return node
    if ('module' in node && typeof node.module === 'string') return { ...node, module: change(node.module, 'module') }
    return Object.fromEntries(
      Object.entries(node).map(([key, value]) => [
        key,
        (key === 'file' || key === 'bank') && typeof value === 'string' ? change(value, key) : mapped(value),
      ]),
    )
  }
  return mapped(JSON.parse(JSON.stringify(spec))) as Shape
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
