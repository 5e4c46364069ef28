import path from 'node:path'

/** Changes each path in a valid spec. */
export function mapPaths<Shape>(spec: Shape, change: (file: string) => string): Shape {
  return JSON.parse(JSON.stringify(spec), (key, value: unknown) =>
    (key === 'file' || key === 'bank') && typeof value === 'string' ? change(value) : value,
  ) as Shape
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
