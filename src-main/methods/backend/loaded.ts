import type * as TensorFlow from '@tensorflow/tfjs-core'
import type { Training } from '../network/types.ts'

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
}

let loaded: LoadedBackend | undefined

export function setLoadedBackend(backend: LoadedBackend): void {
  loaded = backend
}

export function loadedBackend(): LoadedBackend {
  if (!loaded) throw new Error('A utility network was used before loadBackend() had finished.')
  return loaded
}
