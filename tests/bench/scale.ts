import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { range } from 'd3'
import { processScript } from '../../src-main/foundation/locations.ts'
import { writeJson } from '../support/experiments.ts'
import { sharedPath } from '../support/shared.ts'

/** Time and memory of `run` on the shared bank, and with ten copies of each user. */
export async function scale(): Promise<Record<string, number | string>> {
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-scale-'))
  const bank = JSON.parse(readFileSync(sharedPath('data', 'banks', 'alpaca-styles.json'), 'utf8'))

  function measure(copies: number) {
    const users = range(copies).flatMap((copy) => bank.users.map((user) => ({ ...user, id: `${user.id} ${copy}` })))
    const data = { bank: writeJson(folder, `bank-${copies}.json`, { ...bank, users }) }
    const spec = writeJson(folder, 'spec.json', { kind: 'duels', data, methods: ['naive', 'knockout', 'id-tap'] })
    // Every process of the run reports its own peak as it exits.
    const report = 'data:text/javascript,process.on("exit",()=>console.error(`peak:${process.resourceUsage().maxRSS}`))'
    const env = { ...process.env, NODE_OPTIONS: `--import=${encodeURI(report)}` }
    const start = performance.now()
    const args = [processScript('cli/cli.process'), 'run', spec, '--json', '--lab', path.join(folder, `lab-${copies}`)]
    const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' })
    if (status !== 0) throw new Error(stderr)
    const peaks = [...stderr.matchAll(/peak:(\d+)/g)].map(([, kilobytes]) => Number(kilobytes) / 1024)
    return { seconds: (performance.now() - start) / 1000, megabytes: Math.max(...peaks) }
  }

  try {
    const [one, ten] = [measure(1), measure(10)]
    return {
      seconds: one.seconds,
      secondsAtTenTimes: ten.seconds,
      timeRatio: ten.seconds / one.seconds,
      peakMegabytes: one.megabytes,
      peakMegabytesAtTenTimes: ten.megabytes,
      memoryRatio: ten.megabytes / one.megabytes,
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
