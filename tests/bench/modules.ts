import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { median, range } from 'd3'
import { processScript } from '../../src-main/foundation/locations.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { duelRows, writeJson } from '../support/experiments.ts'
import { knockoutModule } from '../support/modules.ts'
import { sharedPath } from '../support/shared.ts'

const pairs = 5

/** The whole `run` of knockout on the shared bank under three seeds, built in and as a module, in turns and in new labs. */
export async function modules(): Promise<Record<string, number | string>> {
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-modules-'))
  const data = { bank: sharedPath('data', 'banks', 'alpaca-styles.json') }

  async function measure(method: unknown) {
    const spec = writeJson(folder, 'spec.json', { kind: 'duels', data, methods: [method], seeds: [1, 2, 3] })
    const place = mkdtempSync(path.join(folder, 'lab-'))
    const start = performance.now()
    const args = [processScript('cli/cli.process'), 'run', spec, '--json', '--lab', place]
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' })
    const seconds = (performance.now() - start) / 1000
    if (status !== 0) throw new Error(stderr)
    const lab = openLab(place)
    const rows = duelRows(lab.db, JSON.parse(stdout).run)
    await lab.close()
    return { seconds, rows }
  }

  try {
    const turns = []
    for (const turn of range(pairs)) {
      const earlier = turn % 2 === 0 ? await measure('knockout') : undefined
      const own = await measure({ module: knockoutModule })
      const builtIn = earlier ?? (await measure('knockout'))
      if (!isDeepStrictEqual(own.rows, builtIn.rows)) throw new Error('The module played other duels.')
      turns.push({ own: own.seconds, builtIn: builtIn.seconds, duels: own.rows.duels.length })
    }
    const ratios = turns.map(({ own, builtIn }) => own / builtIn)
    return {
      identicalDuels: turns[0].duels,
      builtInSeconds: median(turns, ({ builtIn }) => builtIn)!,
      moduleSeconds: median(turns, ({ own }) => own)!,
      timeRatio: median(ratios)!,
      ratios: ratios.map((ratio) => ratio.toFixed(2)).join(' '),
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
