import { createRequire } from 'node:module'
import path from 'node:path'
import type * as TensorFlow from '@tensorflow/tfjs-core'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { packageFolder } from '../../foundation/locations.ts'
import { checkTrainingStep } from '../network/training-check.ts'
import { setLoadedBackend, type Backend, type LoadedBackend } from './loaded.ts'
import { findNativePackage, hasNvidiaCard, loadNativePackage, preloadedLibraries } from './native.ts'
import { backendStatus, type BackendStatus } from './probe.ts'

const fatalEvents = ['uncaughtException', 'unhandledRejection']

let loading: Promise<Backend> | undefined

/** The native back end if it can train, else WebAssembly. PERSONA_LAB_BACKEND insists on either. */
export function loadBackend(): Promise<Backend> {
  return (loading ??= probeAndStart())
}

async function probeAndStart(): Promise<Backend> {
  // A fault in CUDA often aborts its process, so with a card another process tries first.
  const probed = hasNvidiaCard() && !process.env.PERSONA_LAB_BACKEND ? await backendStatus() : undefined
  const { backend, device, note } = await startBackend(probed?.note ?? null)
  // The native back end is not expected to load in a process that lacks its libraries.
  if (!note || Object.entries(computeEnvironment()).some(([name, value]) => process.env[name] !== value))
    return { backend, device }
  console.error(note)
  return { backend, device: `${device}, after the native back end failed` }
}

/** What a child process needs in its environment to load the native back end. */
export function computeEnvironment(): Record<string, string> {
  return process.env.PERSONA_LAB_BACKEND === 'wasm' ? {} : preloadedLibraries()
}

/** With a `note` of how the native back end failed in a probe, it is not tried again. */
export async function startBackend(note: string | null): Promise<BackendStatus> {
  const wanted = process.env.PERSONA_LAB_BACKEND || undefined
  if (wanted !== undefined && wanted !== 'wasm' && wanted !== 'tensorflow') {
    throw new InputError(`PERSONA_LAB_BACKEND is "${wanted}". Set it to wasm or tensorflow, or leave it unset.`)
  }
  const folder = wanted === 'wasm' || note ? undefined : findNativePackage()
  try {
    if (folder) return started(nativeBackend(folder, wanted === 'tensorflow'), null)
  } catch (error) {
    note = `The native back end is installed, but cannot train: ${messageOf(error)}`
  }
  if (wanted === 'tensorflow') {
    throw new InputError(
      `PERSONA_LAB_BACKEND is tensorflow. ${note ?? 'The native back end is not installed.'}\n` +
        'Run `persona-lab setup`, or leave the variable unset.',
    )
  }
  return started(await wasmBackend(), note)
}

function started(loaded: LoadedBackend, note: string | null): BackendStatus {
  setLoadedBackend(loaded)
  // A library can load and still fail at its first operation, as with a CUDA version that the driver lacks.
  if (loaded.backend === 'tensorflow') checkTrainingStep()
  return { backend: loaded.backend, device: loaded.device, note }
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
