import { execFile } from 'node:child_process'
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { createRoutes } from '../../src-main/api/routes.ts'
import { processScript } from '../../src-main/foundation/locations.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { cliJson } from '../support/cli.ts'
import { liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const released = path.join(import.meta.dirname, 'fixtures', 'format-5')
const spec = liveSpec({ methods: ['naive', 'knockout'] })

test('a file that is no database is named, and left as it is', () => {
  const file = path.join(scratchFolder(), 'lab.db')
  writeFileSync(file, 'Notes. '.repeat(100))
  expect(() => openLab(path.dirname(file))).toThrow(`${file} is damaged`)
  expect(() => openLab(file)).toThrow(`${file} cannot be opened as a lab`)
  expect(readFileSync(file, 'utf8')).toBe('Notes. '.repeat(100))
})

test('damage that shows only when a table is read is named too', async () => {
  const first = openLab(scratchFolder())
  const page = first.db
    .prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'review_items'")
    .pluck()
    .get() as number
  await first.close()
  writeFileSync(first.file, readFileSync(first.file).fill(255, (page - 1) * 4096, page * 4096))
  const lab = openLab(first.folder)
  const read = {
    ...createRoutes(lab)['runs.list'],
    handle: () => lab.db.prepare('SELECT * FROM review_items').all(),
  }
  expect(await dispatcher({ read }, lab.file)('read', {}, 'researcher')).toMatchObject({
    fault: { kind: 'input', message: expect.stringContaining(`${lab.file} is damaged`) },
  })
  await lab.close()
})

test('a released lab on a read-only disk can be reported on, and says why it cannot be changed', async () => {
  const folder = scratchFolder()
  cpSync(released, folder, { recursive: true })
  const stored = new Sqlite(path.join(folder, 'lab.db'))
  const run = stored.prepare("SELECT id FROM runs WHERE kind = 'duels'").pluck().get() as string
  stored.close()
  const cli = (command) => `"$1" "$2" ${command} "$4" --lab "$3" --json`
  const script = `mount --bind "$3" "$3" && mount -o remount,ro,bind "$3" && ${cli('report')} && echo , && ${cli('delete')}; true`
  const args = [process.execPath, processScript('cli/cli.process'), folder, run]
  const { stdout } = await promisify(execFile)('unshare', [
    '--map-root-user',
    '--mount',
    'sh',
    '-c',
    script,
    'sh',
    ...args,
  ])
  expect(JSON.parse(`[${stdout}]`)).toMatchObject([
    { run, status: 'finished', methods: { 0: { rougeL: { mean: expect.any(Number) } } } },
    { error: expect.stringContaining(`${path.join(folder, 'lab.db')} is read-only`) },
  ])
})

test('a run pauses while another program holds the lab, and finishes afterwards', async () => {
  const lab = scratchLab()
  lab.db.pragma('busy_timeout = 10')
  const other = new Sqlite(lab.file)
  const server = await useFakeServer({ reply: () => void (other.inTransaction || other.exec('BEGIN IMMEDIATE')) })
  expect((await runSpec(lab, spec)).attempt).toMatchObject({
    status: 'paused',
    cause: expect.stringContaining(`${lab.file} is busy`),
  })
  server.settings.reply = () => undefined
  other.close()
  expect(await runSpec(lab, spec)).toMatchObject({ status: 'finished' })
})

test('"delete --with-calls" shrinks the file to that of an empty lab, and leaves none of the replies in it', async () => {
  await useFakeServer({ reply: ({ format }) => (format ? undefined : 'A secret reply. '.repeat(50)) })
  const [empty, lab] = [openLab(scratchFolder()), openLab(scratchFolder())]
  const { id } = await runSpec(lab, spec)
  // Compacting lays the schema out anew, which can take a page more.
  empty.db.exec('VACUUM')
  await Promise.all([empty.close(), lab.close()])
  const before = statSync(lab.file).size
  expect(readFileSync(lab.file).includes('A secret reply')).toBe(true)
  const { freedBytes } = await cliJson(['delete', id, '--with-calls', '--lab', lab.folder])
  expect(statSync(lab.file).size).toBe(before - freedBytes)
  expect(statSync(lab.file).size).toBeLessThanOrEqual(statSync(empty.file).size)
  expect(readFileSync(lab.file).includes('A secret reply')).toBe(false)
})
