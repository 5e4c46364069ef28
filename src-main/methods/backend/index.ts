import { createRequire } from 'node:module'
import path from 'node:path'
import type * as TensorFlow from '@tensorflow/tfjs-core'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { packageFolder } from '../../foundation/locations.ts'
import type { Training } from '../network/recipes.ts'
import { findNativePackage, loadNativePackage, preloadedLibraries } from './native.ts'

export interface Backend {
  /** The TensorFlow.js back end. */
  backend: 'tensorflow' | 'wasm'
  /** Where the arithmetic runs, including any that bypasses the back end. */
  device: string
}

export interface LoadedBackend extends Backend {
  tf: typeof TensorFlow
  /** The recipes whose steps run in the fused WebAssembly kernel, and not as TensorFlow.js operations. */
  fused: Training[]
  /** Why an installed native back end is not in use. */
  nativeFailure?: string
}

const fatalEvents = ['uncaughtException', 'unhandledRejection']

let loading: Promise<LoadedBackend> | undefined
let loaded: LoadedBackend | undefined

/** The native back end if it loads in this process, else WebAssembly. PERSONA_LAB_BACKEND insists on either. */
export async function loadBackend(): Promise<Backend> {
  loaded = await (loading ??= chooseBackend())
  return { backend: loaded.backend, device: loaded.device }
}

export function loadedBackend(): LoadedBackend {
  if (!loaded) throw new Error('A utility network was used before loadBackend() had finished.')
  return loaded
}

/** What a child process needs in its environment to load the native back end. */
export function computeEnvironment(): Record<string, string> {
  return process.env.PERSONA_LAB_BACKEND === 'wasm' ? {} : preloadedLibraries()
}

async function chooseBackend(): Promise<LoadedBackend> {
  const wanted = process.env.PERSONA_LAB_BACKEND || undefined
  if (wanted !== undefined && wanted !== 'wasm' && wanted !== 'tensorflow') {
    throw new InputError(`PERSONA_LAB_BACKEND is "${wanted}". Set it to wasm or tensorflow, or leave it unset.`)
  }
  const folder = wanted === 'wasm' ? undefined : findNativePackage()
  let nativeFailure: string | undefined
  try {
    if (folder) return nativeBackend(folder, wanted === 'tensorflow')
  } catch (error) {
    nativeFailure = messageOf(error)
  }
  if (wanted === 'tensorflow') {
    throw new InputError(
      `PERSONA_LAB_BACKEND is tensorflow, but the native back end did not load (${nativeFailure ?? 'it is not installed'}). ` +
        'Run `persona-lab setup`, or leave the variable unset.',
    )
  }
  return { ...(await wasmBackend()), nativeFailure }
}

/** An operation's fixed cost outweighs its arithmetic in all training but `paper`'s on a GPU. */
function nativeBackend(folder: string, throughout: boolean): LoadedBackend {
  const { tf, onGpu } = loadNativePackage(folder)
  const backend = 'tensorflow'
  if (throughout) return { tf, backend, device: onGpu ? 'CUDA GPU' : 'CPU', fused: [] }
  return onGpu
    ? { tf, backend, device: 'CUDA GPU, with fast training in WebAssembly on the CPU', fused: ['fast'] }
    : { tf, backend, device: 'CPU, with training in WebAssembly', fused: ['fast', 'paper'] }
}

async function wasmBackend(): Promise<LoadedBackend> {
  const require = createRequire(path.join(packageFolder, 'package.json'))
  const tf: typeof TensorFlow = require('@tensorflow/tfjs-core')
  require('@tensorflow/tfjs-backend-wasm')
  const events: NodeJS.EventEmitter = process
  const before = fatalEvents.flatMap((event) => events.listeners(event))
  if (!(await tf.setBackend('wasm'))) throw new Error("TensorFlow.js's WebAssembly back end did not start.")
  // Its loader adds handlers that rethrow any of the process's errors, which would override ours and Node's.
  for (const event of fatalEvents) {
    for (const listener of events.listeners(event)) {
      if (!before.includes(listener)) events.off(event, listener as () => void)
    }
  }
  return { tf, backend: 'wasm', device: 'CPU', fused: ['fast', 'paper'] }
}
