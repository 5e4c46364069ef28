import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { gzipSync } from 'node:zlib'
import { range } from 'd3'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { listSamples } from '../../src-main/runs/samples.ts'
import { loadSpec } from '../../src-main/runs/spec.ts'
import { importRun } from '../../src-main/runs/transfer.ts'
import { openLab } from '../../src-main/store/lab.ts'

export interface OversizedInput {
  /** The paths of a usual input and of one past a limit, written into `folder` where they must be made. */
  prepare(folder: string): Promise<{ usual: string; oversized: string }>
  /** What the product does with such a file. `folder` is empty, for a lab or other output. */
  load(file: string, folder: string): Promise<unknown>
  /** What the refusal must say. */
  cause: RegExp
}

/** 2 MB that unpack to 2.1 GB of well-formed rows. Each row is a gzip member of its own, so the text is packed only once. */
export async function writeOversizedRun(file: string): Promise<void> {
  const filler = gzipSync('a'.repeat(10_000_000))
  const rows = range(210).flatMap((n) => [
    gzipSync(`["pools",{"id":"${n}","owner":"","cause":null,"keywords":"`),
    filler,
    gzipSync('"}]\n'),
  ])
  await writeFile(file, Buffer.concat([gzipSync('{"format":"persona-lab-run","version":5}\n'), ...rows]))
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
  runFile: {
    async prepare(folder) {
      const oversized = path.join(folder, 'oversized.plrun')
      await writeOversizedRun(oversized)
      return { usual: listSamples()[0].file, oversized }
    },
    async load(file, folder) {
      const lab = openLab(folder)
      return importRun(lab, file).finally(() => lab.close())
    },
    cause: /unpacks to more than 2 GB/,
  },
}
