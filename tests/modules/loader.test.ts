import { cpSync } from 'node:fs'
import nodeModule from 'node:module'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { Interruption } from '../../src-main/foundation/errors.ts'
import { callModule, createObject } from '../../src-main/foundation/modules/calls.ts'
import { loadModule, type ModuleKind } from '../../src-main/foundation/modules/load.ts'
import { writeText } from '../support/modules.ts'
import { scratchFolder } from '../support/scratch.ts'

const load = (module: string, timeoutSeconds?: number, kind: ModuleKind = 'metric') =>
  loadModule(kind, { module, timeoutSeconds, options: {} }, 'metrics.0')
const aNumber = { schema: z.number(), words: 'a number' }

test("a module's identity is its code and every local file that it imports, wherever they lie", async () => {
  // Node by itself would take these for CommonJS, and refuse TypeScript here.
  const folder = path.join(scratchFolder(), 'node_modules', 'mine')
  const files = {
    'package.json': '{ "type": "commonjs" }',
    'typed.ts': 'export const one: number = 1',
    'lib/old.cjs': "module.exports = require('../weight.json')",
    'weight.json': '10',
    'late.mjs': 'export default 100',
    'computed.mjs': 'export default 1000',
    'main.js': `import { one } from './typed'
      import ten from './lib/old.cjs'
      const { default: thousand } = await import(['.', 'computed.mjs'].join('/'))
      export default { name: 'sum', score: async () => one + ten + (await import('./late.mjs')).default + thousand }`,
  }
  for (const [name, text] of Object.entries(files)) writeText(folder, name, text)
  const main = path.join(folder, 'main.js')
  const first = await load(main)
  expect(await callModule(first, 'score', {}, aNumber)).toBe(1111)

  const moved = scratchFolder()
  cpSync(folder, moved, { recursive: true })
  writeText(moved, 'notes.mjs', 'Nothing imports this.')
  expect((await load(path.join(moved, 'main.js'))).hash).toBe(first.hash)

  const hashes = [first.hash]
  for (const name of ['typed.ts', 'weight.json', 'late.mjs', 'computed.mjs', 'main.js'] as const) {
    writeText(folder, name, `${files[name]}\n`)
    hashes.push((await load(main)).hash)
  }
  expect(new Set(hashes).size).toBe(hashes.length)
})

test.each([
  ['export default {', /^bad\.mjs: loading threw SyntaxError.*\(bad\.mjs, line 1\)$/],
  ["import './gone.mjs'", /^bad\.mjs: loading threw .*'gone\.mjs'/],
  ["export const name = 'a'", /bad\.mjs is no metric.*export default/],
  ["export default { name: 'a', compare() {} }", /bad\.mjs is no metric.*score/],
])('the file "%s" is refused before the run, at its place in the spec', async (text, message) => {
  await expect(load(writeText(scratchFolder(), 'bad.mjs', text))).rejects.toMatchObject({
    message: expect.stringMatching(message),
    fields: [{ path: 'metrics.0.module' }],
  })
})

test.each(['js', 'ts'])(
  'a syntax error in an imported .%s file is reported with that file and line',
  async (ending) => {
    const folder = scratchFolder()
    writeText(folder, `part.${ending}`, 'export const a = 1\n\nexport const b = (2 +)\n')
    const main = writeText(folder, 'main.mjs', `import './part.${ending}'`)
    await expect(load(main)).rejects.toThrow(`(part.${ending}, line 3)`)
  },
)

test('a Node without module hooks refuses a module, and says which Node it needs', async () => {
  const { registerHooks } = nodeModule
  onTestFinished(() => void Object.assign(nodeModule, { registerHooks }))
  Object.assign(nodeModule, { registerHooks: undefined })
  await expect(load(writeText(scratchFolder(), 'a.mjs', ''))).rejects.toThrow('Modules need Node 22.15')
})

test('code that was edited after the run began is not run, and pauses it', async () => {
  const folder = scratchFolder()
  const loaded = await load(writeText(folder, 'a.mjs', "export default { name: 'a', score: () => 1 }"))
  writeText(folder, 'a.mjs', "export default { name: 'a', score: () => 2 }")
  await expect(callModule(loaded, 'score', {}, aNumber)).rejects.toEqual(
    new Interruption('a.mjs was edited during the run. Undo that and resume, or start the spec as a new run.'),
  )
})

test('an endless loop, an endless wait and an exit each fail one object, and cost no other its state', async () => {
  const text = `export default { name: 'a', create: () => ({
    count: 0, add() { return ++this.count }, loop() { for (;;); }, wait: () => new Promise(() => {}), exit: () => process.exit(3),
    async ask({ slowly }) { return await slowly() },
  }) }`
  const loaded = await load(writeText(scratchFolder(), 'a.mjs', text), 1, 'method')
  const [sound, ...others] = await Promise.all([0, 1, 2, 3].map(() => createObject(loaded, {}, { needs: ['add'] })))
  expect(await sound.call('add', [], aNumber)).toBe(1)
  const failures = Promise.all(['loop', 'wait', 'exit'].map((name, at) => others[at].call(name, []).catch(String)))
  // It waits for its caller for longer than the limit, which is no hang.
  expect(await sound.call('ask', [{}], aNumber, { slowly: async () => (await failures).length })).toBe(3)
  expect(await failures).toEqual([
    'ModuleFailure: a.mjs: loop did not finish in 1 s',
    'ModuleFailure: a.mjs: wait did not finish in 1 s',
    'ModuleFailure: a.mjs: exit exited with status 3',
  ])
  expect(await sound.call('add', [], aNumber)).toBe(2)
  await expect(others[0].call('add', [])).rejects.toThrow('loop did not finish')
  for (const object of [sound, ...others]) object.close()
})

test('a module that only ever hangs is given up, so that a run does not wait on each of its calls', async () => {
  const folder = scratchFolder()
  const text = "export default { name: 'a', score: ({ hangs }) => (hangs ? new Promise(() => {}) : 1) }"
  const loaded = await load(writeText(folder, 'a.mjs', text), 0.1)
  for (const hangs of [true, true, false])
    await expect(callModule(loaded, 'score', { hangs }, aNumber)).rejects.toThrow('a.mjs: score did not finish')
})
