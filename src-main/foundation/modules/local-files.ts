// Which files are a module's own code. Packages are not: their versions are for the user's lock file to pin.
import { createHash } from 'node:crypto'
import { readFileSync, realpathSync, statSync } from 'node:fs'
import { fileURLToPath, pathToFileURL } from 'node:url'

const imported = /\b(?:from|import|require)\s*\(?\s*(['"`])((?:\.{0,2}\/|file:\/)[^'"`\n]+)\1/g

export function digestOf(source: Uint8Array): string {
  return createHash('sha256').update(source).digest('hex')
}

/** The file that a path in an import means. As in TypeScript, "./a" and "./a.js" may mean a.ts. */
export function localFile(specifier: string, importer: string): string | undefined {
  if (!/^(\.{0,2}\/|file:\/)/.test(specifier)) return undefined
  const named = fileURLToPath(new URL(specifier, pathToFileURL(importer)))
  const found = [named, named.replace(/\.(m?)js$/, '.$1ts'), `${named}.ts`, `${named}.js`].find((file) =>
    statSync(file, { throwIfNoEntry: false })?.isFile(),
  )
  return found && realpathSync(found)
}

/** The digest of each file, and of all that it imports by a path. Reading the text also finds imports that run late. */
export function digestsFrom(files: string[]): Record<string, string> {
  const digests: Record<string, string> = {}
  const reached = new Set(files)
  for (const file of reached) {
    const source = readFileSync(file)
    digests[file] = digestOf(source)
    if (!/\.[cm]?[jt]s$/.test(file)) continue
    for (const [, , specifier] of source.toString().matchAll(imported)) {
      const next = localFile(specifier, file)
      if (next) reached.add(next)
    }
  }
  return digests
}
