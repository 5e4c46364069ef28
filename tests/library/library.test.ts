import { execFile } from 'node:child_process'
import path from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { openLab } from '../../src-main/library/library.ts'
import { generatedBank, writeJson } from '../support/experiments.ts'
import { heldRun } from '../support/held-run.ts'
import { scratchFolder } from '../support/scratch.ts'
import { readTableFile } from '../support/table-files.ts'

async function scratchLibrary() {
  const lab = await openLab(scratchFolder())
  onTestFinished(lab.close)
  return lab
}

test('a program plans, runs, reports and reads tables, and gets bad input as errors that leave the lab usable', async () => {
  const lab = await scratchLibrary()
  const bank = writeJson(lab.folder, 'bank.json', generatedBank({ users: 20 }))
  const spec = { kind: 'duels', data: { bank: path.relative('.', bank) }, methods: ['naive', 'knockout'] } as const
  await expect(lab.run({ ...spec, rounds: -1 })).rejects.toMatchObject({ name: 'InputError', message: /rounds/ })
  await expect(lab.run('missing.yaml')).rejects.toThrow(path.resolve('missing.yaml'))
  await expect(lab.table('nothing', 'duels').next()).rejects.toThrow('no run "nothing"')
  expect(await lab.plan(spec, { pilot: false })).toMatchObject({ users: 20, calls: 0 })

  const result = await lab.run(spec)
  expect(result).toMatchObject({ status: 'finished', methods: [{ label: 'naive' }, { label: 'knockout' }] })
  expect(await lab.run(writeJson(lab.folder, 'spec.json', { ...spec, data: { bank: 'bank.json' } }))).toEqual(result)
  await expect(lab.table(result as never, 'duels').next()).rejects.toThrow('Name the run by its id')
  expect(await lab.report(result.run)).toEqual(result)
  expect(await lab.runs()).toMatchObject([{ run: result.run, status: 'finished' }])
  expect((await lab.tables(result.run)).map(({ name }) => name)).toContain('preferences')

  for await (const row of lab.table(result.run, 'duels')) if (row.round === 2) break
  const [rows, { out }] = await Promise.all([
    Array.fromAsync(lab.table(result.run, 'duels')),
    lab.exportTable(result.run, 'duels', path.join(lab.folder, 'duels.jsonl')),
  ])
  expect(rows).toHaveLength(20 * 3 * 10)
  expect(rows).toEqual(await readTableFile(out))

  const unread = lab.table(result.run, 'answers')
  await unread.next()
  await lab.close()
  await unread.return()
  await expect(lab.runs()).rejects.toThrow('The lab was closed.')
})

test('a signal, a listener that throws and closing each pause the run, whose table has the finished users', async () => {
  const { spec, held } = await heldRun(scratchFolder())
  const lab = await scratchLibrary()
  const stop = new AbortController()
  const onProgress = ({ stage }) => stage.includes('user 2 of 2') && held.then(() => stop.abort())
  const paused = await lab.run(spec, { signal: stop.signal, onProgress })
  expect(paused).toMatchObject({ status: 'paused', cause: null, methods: [{ users: 1 }, { users: 1 }] })
  const answers = await Array.fromAsync(lab.table(paused.run, 'answers'))
  expect(answers).toHaveLength(paused.methods[0].answers * 2)

  const failing = () => Promise.reject(new Error('The listener failed.'))
  await expect(lab.run(spec, { onProgress: failing })).rejects.toThrow('The listener failed.')
  const running = lab.run(spec, { onProgress: () => void lab.close() })
  expect(await running).toMatchObject({ run: paused.run, status: 'paused' })
})

test('a file is refused as a lab, and a program that never closes its lab still ends', async () => {
  const folder = scratchFolder()
  const program = `import { openLab } from './src-main/library/library.ts'
    const refusal = openLab(process.argv[1]).catch((error) => error.name)
    console.log((await (await openLab(process.argv[2])).runs()).length, await refusal)`
  const args = ['--input-type=module', '-e', program, writeJson(folder, 'file', {}), folder]
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: packageFolder,
    env: { ...process.env, NO_COLOR: '1' },
  })
  expect(stdout).toBe('0 InputError\n')
})
