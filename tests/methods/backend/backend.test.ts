import { execFile } from 'node:child_process'
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { beforeAll, expect, test } from 'vitest'
import { computeEnvironment } from '../../../src-main/methods/backend/index.ts'
import { installNativeBackend } from '../../../src-main/methods/backend/install.ts'
import { builtPackage, bindingOf, findNativePackage } from '../../../src-main/methods/backend/native.ts'
import { dataFolder, processScript } from '../../../src-main/foundation/locations.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { largestDifference } from '../synthetic-user.ts'

beforeAll(async () => void (await installNativeBackend(() => {})), 600_000)

async function printedBy(script: string, env: Record<string, string>) {
  const options = {
    env: { ...process.env, ...computeEnvironment(), PERSONA_LAB_BACKEND: '', CUDA_VISIBLE_DEVICES: '-1', ...env },
  }
  return JSON.parse((await promisify(execFile)(process.execPath, [script], options)).stdout)
}
const play = (backend: string) =>
  printedBy(path.join(import.meta.dirname, 'play-a-user.ts'), { PERSONA_LAB_BACKEND: backend })
const probe = (env: Record<string, string>) => printedBy(processScript('methods/backend/probe.process'), env)

test('native and WebAssembly learn the same utilities and bonuses, and each says where it ran', async () => {
  const [wasm, native, mixed] = [await play('wasm'), await play('tensorflow'), await play('')]
  expect(wasm).toMatchObject({ backend: 'wasm', active: 'wasm', device: 'CPU', tensors: 0, handlers: 0 })
  expect(native).toMatchObject({ backend: 'tensorflow', active: 'tensorflow', device: 'CPU', tensors: 0 })
  expect(mixed).toMatchObject({
    backend: 'tensorflow',
    active: 'tensorflow',
    device: 'CPU, with training in WebAssembly',
  })
  expect(largestDifference(native.learned.flat(), wasm.learned.flat())).toBeLessThan(1e-3)
  expect(largestDifference(mixed.learned.flat(), wasm.learned.flat())).toBeLessThan(1e-4)
})

test('a native back end that is missing or broken gives WebAssembly, with the reason if broken', async () => {
  const PERSONA_LAB_HOME = scratchFolder()
  expect(await probe({ PERSONA_LAB_HOME })).toEqual({ backend: 'wasm', device: 'CPU', note: null })

  const folder = path.join(PERSONA_LAB_HOME, 'tools/tfjs-node/node_modules/@tensorflow/tfjs-node-gpu/lib/napi-v8')
  mkdirSync(folder, { recursive: true })
  writeFileSync(path.join(folder, 'tfjs_binding.node'), 'cut short')
  expect(await probe({ PERSONA_LAB_HOME })).toEqual({
    backend: 'wasm',
    device: 'CPU',
    note: expect.stringMatching(/tfjs_binding/),
  })
})

/** The environment of a machine whose native package is the real one, changed by `sabotage`. */
function sabotaged(sabotage: string) {
  const PERSONA_LAB_HOME = scratchFolder()
  const [real, folder] = [findNativePackage()!, path.join(PERSONA_LAB_HOME, path.relative(dataFolder, builtPackage))]
  mkdirSync(path.dirname(bindingOf(folder)), { recursive: true })
  symlinkSync(bindingOf(real), bindingOf(folder))
  const source = `const tf = (module.exports = require(${JSON.stringify(real)}))\n${sabotage}`
  writeFileSync(path.join(folder, 'index.js'), source)
  return { PERSONA_LAB_HOME }
}
const playOn = (env: Record<string, string>) => printedBy(path.join(import.meta.dirname, 'play-a-user.ts'), env)
const fellBack = { backend: 'wasm', active: 'wasm', device: 'CPU, after the native back end failed' }

test('a native back end that loads and then trains wrongly gives WebAssembly, with the reason', async () => {
  // Only the optimiser takes a square root, so scoring alone would not show this.
  const env = sabotaged(`tf.unregisterKernel('Sqrt', 'tensorflow')
    tf.registerKernel({ kernelName: 'Sqrt', backendName: 'tensorflow', kernelFunc: ({ inputs }) => tf.mul(inputs.x, NaN) })`)
  expect(await probe(env)).toMatchObject({ backend: 'wasm', note: expect.stringMatching(/loss from [\d.]+ to NaN/) })
  const played = await playOn(env)
  expect(played).toMatchObject(fellBack)
  expect(played.learned.flat().every(Number.isFinite)).toBe(true)
})

test('with an NVIDIA card, a native back end that kills its process does not take the run with it', async () => {
  const env = sabotaged(`process.kill(process.pid, 'SIGKILL')`)
  writeFileSync(path.join(env.PERSONA_LAB_HOME, 'nvidia-smi'), '', { mode: 0o755 })
  expect(await playOn({ ...env, PATH: `${env.PERSONA_LAB_HOME}:${process.env.PATH}` })).toMatchObject(fellBack)
})

test('a back end that was insisted on is never swapped for another', async () => {
  await expect(probe({ PERSONA_LAB_HOME: scratchFolder(), PERSONA_LAB_BACKEND: 'tensorflow' })).rejects.toThrow(
    /not installed/,
  )
  await expect(probe({ PERSONA_LAB_BACKEND: 'webgl' })).rejects.toThrow(/Set it to wasm or tensorflow/)
})
