import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import util from 'node:util'
import type * as TensorFlow from '@tensorflow/tfjs-core'
import { dataFolder, packageFolder } from '../../foundation/locations.ts'
import { findProgram } from '../../models/programs.ts'

export const nativePackage = '@tensorflow/tfjs-node-gpu'

/** conda-forge's libtensorflow. */
export const libraryFolder: string = path.join(dataFolder, 'tools', 'tensorflow')

/** The package as `setup` fetches and builds it. */
export const builtFolder: string = path.join(dataFolder, 'tools', 'tfjs-node')
export const builtPackage: string = path.join(builtFolder, 'node_modules', nativePackage)

export function hasNvidiaCard(): boolean {
  return existsSync('/proc/driver/nvidia/version') || findProgram('nvidia-smi') !== undefined
}

export function bindingOf(folder: string): string {
  return path.join(folder, 'lib', 'napi-v8', 'tfjs_binding.node')
}

/** The folder of a package that has its binding: the one that `setup` built, else one installed beside the app. */
export function findNativePackage(): string | undefined {
  const beside = createRequire(path.join(packageFolder, 'package.json')).resolve.paths(nativePackage) ?? []
  const folders = [builtPackage, ...beside.map((modules) => path.join(modules, nativePackage))]
  return folders.find((folder) => existsSync(bindingOf(folder)))
}

/** conda-forge's library needs its own C++ runtime, and Node has loaded the system's before any script runs. */
export function preloadedLibraries(): Record<string, string> {
  const runtime = path.join(libraryFolder, 'lib', 'libstdc++.so.6')
  const present = process.env.LD_PRELOAD ?? ''
  // LD_PRELOAD splits at spaces and colons, and has no escape for them.
  if (findNativePackage() !== builtPackage || !existsSync(runtime) || /[\s:]/.test(runtime)) return {}
  return { LD_PRELOAD: present.includes(runtime) ? present : `${runtime} ${present}`.trim() }
}

export function loadNativePackage(folder: string): { tf: typeof TensorFlow; onGpu: boolean } {
  const threads = process.env.PERSONA_LAB_THREADS
  if (threads) process.env.TF_NUM_INTRAOP_THREADS = process.env.TF_NUM_INTEROP_THREADS = threads
  // Otherwise TensorFlow takes all of the card's memory, and leaves Ollama none.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true'
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3'
  // oneDNN prints a notice at any log level, and takes longer to set up than these small operations take to run.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '0'
  // The package still calls these, which Node has removed or deprecated (tfjs#8609).
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  })

  const require = createRequire(path.join(folder, 'package.json'))
  // The binding first: if it cannot load, no second copy of TensorFlow.js has registered its kernels.
  require(bindingOf(folder))
  const tf: typeof TensorFlow = require(folder)
  const backend = tf.backend()
  return { tf, onGpu: 'isUsingGpuDevice' in backend && backend.isUsingGpuDevice === true }
}
