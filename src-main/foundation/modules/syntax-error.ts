import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'

/**
 * `import()` does not say where JavaScript failed to parse, but `node --check` does. Puts that place first in the error's
 * stack, if one of these files has the same error. They are given in the order in which they were loaded.
 */
export function locateSyntaxError(error: SyntaxError, files: string[]): void {
  for (const file of files.filter((each) => /\.[cm]?js$/.test(each)).toReversed()) {
    const { stderr } = spawnSync(process.execPath, ['--check', '--input-type=module'], {
      input: readFileSync(file),
      encoding: 'utf8',
    })
    const line = /^\[stdin\]:(\d+)/m.exec(stderr)?.[1]
    if (!line || !stderr.includes(error.message)) continue
    error.stack = `${pathToFileURL(file).href}:${line}\n${error.stack}`
    return
  }
}
