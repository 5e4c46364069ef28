import { copyFileSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { openEncryptedDatabase } from '../../src-main/store/encrypted.ts'
import { migrations } from '../../src-main/store/migrations/index.ts'
import { readDocument, saveDocument } from '../../src-main/studies/play/documents.ts'
import { newKey } from '../../src-main/studies/privacy/keys.ts'
import {
  createMasterKey,
  openVault,
  readVault,
  vaultsFolder,
  unlockMasterKey,
  type MasterKey,
} from '../../src-main/studies/privacy/vaults.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { filesHolding, filesUnder, marker, passphrase, takePart } from '../support/studies.ts'
import { engineOn, openStudy } from './fixture.ts'

const personal = {
  writingQuestion: 'Write something.',
  questions: [{ kind: 'text', text: 'Any remarks?' }],
  personas: { source: 'writing', count: 4 },
}
const marked = { writing: `My secret is ${marker}.`, answers: [`Again, ${marker}.`] }

/** Every row of every table of every vault that the passphrase opens. */
function everythingIn(masterKey: MasterKey) {
  const codes = filesUnder(masterKey.folder)
    .filter((file) => file.endsWith('.db'))
    .map((file) => path.basename(path.dirname(file)))
  return codes.map((code) =>
    readVault(masterKey, code, (db) => {
      const tables = db.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all()
      return JSON.stringify(tables.map((table) => db.prepare(`SELECT * FROM ${table}`).all()))
    }),
  )
}

test('a marker is in no file at any step, and withdrawal erases its writer and nobody else', async () => {
  const { call, lab, folder, study, server } = await openStudy(personal)
  const found: string[] = []
  const watched: typeof call = (name, input) =>
    call(name, input).finally(() => found.push(...filesHolding(folder, marker)))
  const other = await takePart(call, study, { writing: 'Plain words.', answers: ['None.'] })
  const { code } = await takePart(watched, study, marked)
  await call('studies.judge', { study })
  await expect.poll(async () => (await watched('studies.get', { study })).job, { timeout: 60_000 }).toBeNull()
  expect(found).toEqual([])
  // The scan can find text, and the marker did reach both models and the vault.
  expect(filesHolding(folder, 'Any remarks?')).not.toEqual([])
  expect(new Set(server.requests.filter(({ text }) => text.includes(marker)).map(({ model }) => model))).toContain(
    'fake-judge',
  )
  expect(lab.db.prepare('SELECT (SELECT count(*) FROM calls) + (SELECT count(*) FROM embeddings)').pluck().get()).toBe(
    0,
  )
  const masterKey = await unlockMasterKey(vaultsFolder(lab, study), passphrase)
  const before = everythingIn(masterKey)
  expect(before.filter((rows) => rows.includes(marker))).toHaveLength(1)

  // A second name for the key's bytes shows what stays on the disk.
  const remnant = path.join(scratchFolder(), 'key.json')
  linkSync(path.join(masterKey.folder, code, 'key.json'), remnant)
  await call('participant.withdraw')
  expect(readFileSync(remnant, 'latin1')).not.toContain('nonce')
  expect(everythingIn(masterKey)).toEqual(before.filter((rows) => !rows.includes(marker)))
  expect(filesHolding(folder, marker)).toEqual([])
  expect(filesUnder(folder).filter((file) => file.includes(code))).toEqual([])
  const erasedOn = expect.stringMatching(/^\d{4}-\d\d-\d\d$/)
  expect(await call('participant.view')).toEqual({ stage: 'withdrawn', code, erasedOn })
  const { roster, receipts } = await call('studies.get', { study })
  expect(receipts).toEqual([{ code, study, version: 1, role: 'participant', erasedOn }])
  expect(roster).toMatchObject([{ code: other.code, finished: true }])
})

test('the next person takes the place of one who withdrew, so that the design stays balanced', async () => {
  const { call, study } = await openStudy()
  const { code } = await takePart(call, study, { choices: 0 })
  await takePart(call, study, { choices: 0 })
  await call('studies.erase', { study, code })
  await takePart(call, study, { choices: 0 })
  const { roster } = await call('studies.get', { study })
  expect(roster.map(({ conditions }: { conditions: string[] }) => conditions[0]).toSorted()).toEqual([
    'double-ts',
    'knockout',
  ])
})

test('a wrong passphrase gets a clear error and changes no byte', async () => {
  const { call: earlier, lab, folder, study } = await openStudy()
  const { code } = await takePart(earlier, study)
  await lab.close()
  const { call } = engineOn(folder)
  const bytes = () =>
    filesUnder(folder)
      .filter((file) => !file.endsWith('-shm'))
      .map((file) => [file, readFileSync(file).toString('base64')])
  const before = bytes()
  await expect(call('studies.unlock', { study, passphrase: passphrase.toUpperCase() })).rejects.toThrow(
    'That passphrase is wrong. Nothing was changed.',
  )
  for (const name of ['studies.erase', 'studies.record'])
    await expect(call(name, { study, code })).rejects.toThrow('The study is locked')
  for (const name of ['studies.delete', 'studies.report', 'studies.seat'])
    await expect(call(name, { study })).rejects.toThrow('The study is locked')
  expect(bytes()).toEqual(before)
})

test('a passphrase is derived slowly, opens however its accents are composed, and is refused if short', async () => {
  const folder = path.join(scratchFolder(), 'vaults')
  await expect(createMasterKey(folder, 'short')).rejects.toThrow('at least 10')
  const { key } = await createMasterKey(folder, 'crème brûlée'.normalize('NFC'))
  expect(JSON.parse(readFileSync(path.join(folder, 'lock.json'), 'utf8')).cost).toEqual({ N: 131_072, r: 8, p: 1 })
  expect((await unlockMasterKey(folder, 'crème brûlée'.normalize('NFD'))).key).toEqual(key)
})

test('the backup made before a migration is encrypted under the same key', () => {
  const folder = scratchFolder()
  const [file, key] = [path.join(folder, 'vault.db'), newKey()]
  const old = openEncryptedDatabase(file, key)
  saveDocument(old, 'writing', marker)
  old.close()
  openEncryptedDatabase(file, key, [...migrations, 'CREATE TABLE later (x)']).close()
  const backup = `${file}.format-${migrations.length}.backup`
  expect(filesHolding(folder, marker)).toEqual([])
  expect(() => openEncryptedDatabase(backup, newKey())).toThrow('not a database')
  const restored = openEncryptedDatabase(backup, key)
  expect(readDocument(restored, 'writing')).toBe(marker)
  restored.close()
})

test("one person's key does not open another's database, and a damaged or missing vault is named", async () => {
  const { call, lab, study } = await openStudy()
  const [first, second] = [await takePart(call, study), await takePart(call, study)]
  await call('participant.leave', { passphrase })
  const masterKey = await unlockMasterKey(vaultsFolder(lab, study), passphrase)
  const keyOf = ({ code }: { code: string }) => path.join(masterKey.folder, code, 'key.json')
  copyFileSync(keyOf(first), keyOf(second))
  expect(() => openVault(masterKey, second.code)).toThrow(/vault\.db is missing or damaged/)
  writeFileSync(keyOf(second), '{')
  expect(() => openVault(masterKey, second.code)).toThrow(/key\.json is missing or damaged/)
  rmSync(keyOf(second))
  const { warnings, provenance } = await call('studies.report', { study })
  expect(warnings[0]).toContain(`The files of ${second.code} are missing`)
  expect(provenance).toContain('1 finished')
})

test('the data sheet states what this design stores and which other machine would receive it', async () => {
  const { call, folder, study } = await openStudy({ ...personal, consent: 'A <b>bold</b> | claim' })
  writeServerList(folder, { localOllama: true, servers: [{ url: 'http://models.invalid:11434', provider: 'ollama' }] })
  const [{ content }] = await call('studies.exportSheet', { study, format: 'markdown' })
  for (const part of [
    'their writing, and any personas',
    'A \\<b\\>bold\\</b\\> \\| claim',
    'http://models.invalid:11434 is another machine',
    'without TLS',
    'N = 131072',
    '## What is not protected',
    path.join('vaults', study),
  ]) {
    expect(content).toContain(part)
  }
})

test('the study commands list, export without text or times unless asked, and erase', async () => {
  const { call, folder, study } = await openStudy(personal)
  const { code } = await takePart(call, study, marked)
  const run = (args: string[], given = passphrase) =>
    startCli(['study', ...args, '--lab', folder], { PERSONA_LAB_PASSPHRASE: given }).done
  const out = path.join(scratchFolder(), 'all.csv')
  const [plain, , wrong, missing] = await Promise.all([
    run(['export', 'tastes', '--format', 'csv']),
    run(['export', study, '--out', out, '--with-text', '--with-times']),
    run(['erase', study, code], 'not the passphrase'),
    run(['export', study], ''),
  ])
  expect(plain.stdout).toContain(`${code},participant,1`)
  expect(plain.stdout).not.toMatch(new RegExp(`${marker}|\\d\\d:\\d\\d|1\\.234`, 'i'))
  expect(readFileSync(out, 'utf8')).toMatch(new RegExp(`1\\.234.*T\\d\\d:\\d\\d.*Again, ${marker}.*My secret`, 's'))
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('passphrase is wrong') })
  expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining('PERSONA_LAB_PASSPHRASE') })

  expect(await run(['erase', study, code.toLowerCase()])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Erased the data of ${code}`),
  })
  expect(await call('participant.view')).toMatchObject({ stage: 'withdrawn' })
  expect(await cliJson(['study', 'list', '--lab', folder])).toMatchObject({
    studies: [{ id: study, participants: 0, withdrawn: 1 }],
  })
  await call('studies.delete', { study })
  expect(filesUnder(path.join(folder, 'vaults'))).toEqual([])
})
