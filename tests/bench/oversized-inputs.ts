import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { range } from 'd3'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { loadSpec } from '../../src-main/runs/spec.ts'

export interface OversizedInput {
  /** The paths of a usual input and of one past a limit, written into `folder` where they must be made. */
  prepare(folder: string): Promise<{ usual: string; oversized: string }>
  /** What the product does with such a file. `folder` is empty, for a lab or other output. */
  load(file: string, folder: string): Promise<unknown>
  /** What the refusal must say. */
  cause: RegExp
}

/** Each entry adds its figures to the `oversized` benchmark. */
export const oversizedInputs: Record<string, OversizedInput> = {
  spec: {
    async prepare(folder) {
      const oversized = path.join(folder, 'oversized.yaml')
      await writeFile(oversized, ['kind: duels', ...range(80_000).map((n) => `k${n}: 1`)].join('\n'))
      return { usual: path.join(packageFolder, 'specs', 'demo.yaml'), oversized }
    },
    load: (file) => loadSpec(file),
    cause: /more than \d+ keys/,
  },
}
