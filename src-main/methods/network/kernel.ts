import { readFileSync } from 'node:fs'
import { resourcePath } from '../../foundation/locations.ts'

/** The exports of src-kernel/training.ts, which describes them. */
export interface Kernel {
  memory: WebAssembly.Memory
  multiply(
    out: number,
    left: number,
    right: number,
    rows: number,
    inner: number,
    width: number,
    rowStride: number,
    innerStride: number,
  ): void
  activate(query: number, persona: number, head: number, mask: number, slopes: number, width: number): number
  accumulate(to: number, from: number, factor: number, length: number): void
  norm(values: number, length: number): number
  update(
    state: number,
    gradient: number,
    length: number,
    clip: number,
    beta1: number,
    beta2: number,
    shrink: number,
    stride: number,
    epsilon: number,
  ): void
}

let kernel: Kernel | undefined

export function loadKernel(): Kernel {
  if (kernel) return kernel
  const compiled = new WebAssembly.Module(readFileSync(resourcePath('kernels', 'training.wasm')))
  return (kernel = new WebAssembly.Instance(compiled).exports as unknown as Kernel)
}

/** Lays blocks of float32 values end to end in the kernel's memory, which every trainer reuses from its start. */
export class Arena {
  /** The first free byte. Setting it back frees what lies beyond. */
  top = 0
  private readonly memory = loadKernel().memory
  private floats = new Float32Array(this.memory.buffer)

  /** The byte offset of a new block, whose content is undefined. */
  reserve(length: number): number {
    const start = this.top
    this.top += length * 4
    const missing = this.top - this.floats.byteLength
    if (missing > 0) {
      this.memory.grow(Math.ceil(missing / 65536))
      this.floats = new Float32Array(this.memory.buffer)
    }
    return start
  }

  write(at: number, values: Float32Array): void {
    this.floats.set(values, at / 4)
  }

  clear(at: number, length: number): void {
    this.floats.fill(0, at / 4, at / 4 + length)
  }

  read(at: number, length: number): Float32Array {
    return this.floats.slice(at / 4, at / 4 + length)
  }
}
