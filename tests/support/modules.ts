import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { packageFolder } from '../../src-main/foundation/locations.ts'

export const knockoutModule = path.join(packageFolder, 'tests', 'modules', 'fixtures', 'knockout.mjs')

export function writeText(folder: string, name: string, text: string) {
  const file = path.join(folder, name)
  mkdirSync(path.dirname(file), { recursive: true })
  writeFileSync(file, text)
  return file
}

/** A method whose persona 0 always meets persona 1, but for the functions that `changes` spells out. */
export function writeMethod(folder: string, name: string, changes = '') {
  const plain =
    'begin(given) { query = given }, propose: () => ({ champion: 0, challenger: 1 }), observe() {}, best: () => 0'
  const text = `let query\nexport default { name: '${name}', create: (context, options) => ({ ${plain},\n${changes} }) }`
  return { module: writeText(folder, `${name}.mjs`, text) }
}
