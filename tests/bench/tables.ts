import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import { packageFolder, resourcePath } from '../../src-main/foundation/locations.ts'
import { exportTable, listTables } from '../../src-main/runs/data-tables.ts'
import { runDocument } from '../../src-main/runs/report.ts'
import { importRun } from '../../src-main/runs/transfer.ts'
import { openLab, type Lab } from '../../src-main/store/lab.ts'
import { writeJson } from '../support/experiments.ts'
import { startFakeServer } from '../support/fake-server.ts'
import { tableFormats } from '../support/table-files.ts'
import { storeTroubledRuns, troubledServer } from '../support/troubled-runs.ts'
import { makeLargeLab } from './large-lab.ts'

const execute = promisify(execFile)
const sayPeak = 'data:text/javascript,process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))'

async function inLab<Result>(act: (lab: Lab) => Promise<Result>) {
  const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-')))
  try {
    return await act(lab)
  } finally {
    await lab.close()
    rmSync(lab.folder, { recursive: true })
  }
}

/** The built command's peak memory as it exports the duels of runs that grow tenfold. */
export async function tableMemory(): Promise<Record<string, number>> {
  const figures: Record<string, number> = {}
  const peaks: Record<string, number> = {}
  for (const users of [20, 200, 2000]) {
    await inLab(async (lab) => {
      const id = await makeLargeLab(lab.folder, users)
      for (const format of tableFormats) {
        const out = path.join(lab.folder, `duels.${format}`)
        const args = ['export', id, '--table', 'duels', '--out', out, '--lab', lab.folder, '--json']
        const command = path.join(packageFolder, 'bin', 'persona-lab.js')
        // A process's peak starts at the size of its parent, so a small one stands between.
        const { stdout, stderr } = await execute('sh', [
          '-c',
          '"$@"; exit',
          'sh',
          process.execPath,
          '--import',
          sayPeak,
          command,
          ...args,
        ])
        const { rows } = JSON.parse(stdout)
        if (rows !== users * 200) throw new Error(`${rows} rows were exported, and ${users * 200} were stored.`)
        const peak = Number(/peak (\d+)/.exec(stderr)![1]) / 1024
        figures[`${format}, ${rows} rows, file MB`] = statSync(out).size / 1024 ** 2
        figures[`${format}, ${rows} rows, peak MB`] = peak
        if (peaks[format]) figures[`${format}, ${rows} rows, peak over that of a tenth`] = peak / peaks[format]
        peaks[format] = peak
        rmSync(out)
      }
    })
  }
  return figures
}

/** Has tables.py check every table, in every format, of the shipped samples and of runs that are full of failures. */
export async function pandas(): Promise<Record<string, number | string>> {
  const python = process.env.PERSONA_LAB_PYTHON
  if (!python) return { pandas: 'not measured: set PERSONA_LAB_PYTHON to a Python that has pandas and datasets' }
  const server = await startFakeServer(troubledServer)
  const env = process.env
  process.env = { ...env, ...server.env }
  return inLab(async (lab) => {
    const runs = Object.values(await storeTroubledRuns(lab).finally(server.stop))
    const samples = ['duels', 'likebench'].map((name) => resourcePath('samples', `${name}.plrun`))
    const exported = []
    for (const run of [...runs, await importRun(lab, samples[0]), await importRun(lab, samples[1])]) {
      const tables = []
      for (const { name } of listTables(lab, run.id))
        for (const format of tableFormats)
          tables.push(
            await exportTable(lab, { run: run.id, table: name, out: `${lab.folder}/${run.id}-${name}.${format}` }),
          )
      exported.push({ report: runDocument(lab.db, run), tables })
    }
    const script = [path.join(import.meta.dirname, 'tables.py'), writeJson(lab.folder, 'exported.json', exported)]
    const offline = { ...env, HF_HOME: path.join(lab.folder, 'cache'), HF_HUB_OFFLINE: '1' }
    return JSON.parse((await execute(python, script, { env: offline })).stdout)
  }).finally(() => (process.env = env))
}
