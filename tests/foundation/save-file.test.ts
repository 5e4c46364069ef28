import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { expect, test } from 'vitest'
import { saveFile } from '../../src-main/foundation/save-file.ts'
import { scratchFolder } from '../support/scratch.ts'

test('a write that fails leaves the old file whole, and nothing beside it', async () => {
  const file = path.join(scratchFolder(), 'report.csv')
  writeFileSync(file, 'old')
  const failing = (partial) => writeFile(partial, 'half').then(() => Promise.reject(new Error('broke')))
  await expect(saveFile(file, failing)).rejects.toThrow('broke')
  expect([readFileSync(file, 'utf8'), readdirSync(path.dirname(file))]).toEqual(['old', ['report.csv']])
})

test('a link is written through, not replaced', async () => {
  const folder = scratchFolder()
  const [target, link] = ['target', 'link'].map((name) => path.join(folder, name))
  writeFileSync(target, 'old')
  symlinkSync(target, link)
  await saveFile(link, (file) => writeFile(file, 'new'))
  expect([readFileSync(target, 'utf8'), lstatSync(link).isSymbolicLink()]).toEqual(['new', true])
})
