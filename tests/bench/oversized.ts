import { execFile } from 'node:child_process'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import { max, median } from 'd3'
import { oversizedInputs } from './oversized-inputs.ts'

interface Load {
  refusal: string | null
  milliseconds: number
  peakMB: number
}

const capMB = 1024
const repeats = 5

/** How long an input past its limit takes to be refused, against how long a usual one takes to load. */
export async function oversized(): Promise<Record<string, number | string>> {
  const folder = await mkdtemp(path.join(tmpdir(), 'persona-lab-'))
  const figures: Record<string, number> = {}
  try {
    for (const [name, input] of Object.entries(oversizedInputs)) {
      const files = await input.prepare(folder)
      const loaded: Load[] = []
      const refused: Load[] = []
      while (refused.length < repeats) {
        loaded.push(await loadUnderCap(name, files.usual, folder))
        refused.push(await loadUnderCap(name, files.oversized, folder))
      }
      const wrong =
        loaded.find(({ refusal }) => refusal !== null) ??
        refused.find(({ refusal }) => !input.cause.test(refusal ?? ''))
      if (wrong) throw new Error(`${name}: ${wrong.refusal ?? 'the oversized input was accepted'}`)
      const [loading, refusing] = [loaded, refused].map((loads) => median(loads, (load) => load.milliseconds)!)
      figures[`${name}UsualMilliseconds`] = loading
      figures[`${name}RefusedMilliseconds`] = refusing
      figures[`${name}TimeRatio`] = refusing / loading
      figures[`${name}RefusedPeakMB`] = max(refused, (load) => load.peakMB)!
    }
    return figures
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** In a new process, timed without its start. Linux enforces the cap; elsewhere the peak is checked afterwards. */
async function loadUnderCap(name: string, file: string, folder: string): Promise<Load> {
  const script = path.join(import.meta.dirname, 'oversized.process.ts')
  const node = [process.execPath, script, name, file, await mkdtemp(path.join(folder, 'load-'))]
  const cap = process.platform === 'linux' ? ['sh', '-c', `ulimit -d ${capMB * 1024} && exec "$@"`, 'sh'] : []
  const [command, ...args] = [...cap, ...node]
  const load = JSON.parse((await promisify(execFile)(command, args)).stdout) as Load
  if (load.peakMB > capMB) throw new Error(`${name}: ${file} took ${Math.round(load.peakMB)} MB.`)
  return load
}
