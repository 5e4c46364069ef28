import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import writeWorkbook from 'write-excel-file/node'
import type { DatasetUser } from '../../src-main/datasets/types.ts'
import { scratchFolder } from '../support/scratch.ts'

export const fixture = (name: string) => path.join(import.meta.dirname, 'fixtures', name)

/** Writes text and bytes as they are, and anything else as JSON. */
export function folderWith(files: Record<string, unknown>) {
  const folder = scratchFolder()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
    const raw = typeof content === 'string' || content instanceof Uint8Array
    writeFileSync(path.join(folder, name), raw ? content : JSON.stringify(content))
  }
  return folder
}

export const fileWith = (content: unknown, name = 'data') => path.join(folderWith({ [name]: content }), name)

export const jsonLines = (rows: unknown[]) => rows.map((row) => JSON.stringify(row)).join('\n')

export const references = (user: DatasetUser) => user.queries.map((query) => query.target.text)

export const outputs = (user: DatasetUser) => user.history.map((entry) => entry.output)

/** Each user's history and queries as [input, output] pairs, by id. */
export const pairsByUser = (users: DatasetUser[]) =>
  Object.fromEntries(
    users.map(({ id, history, queries }) => [
      id,
      {
        history: history.map(({ input, output }) => [input, output]),
        queries: queries.map(({ input, target }) => [input, target.text]),
      },
    ]),
  )

export async function workbook(sheets: Record<string, (string | number | null)[][]>) {
  return writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer()
}

export const refusal = (message: RegExp) => ({ name: 'InputError', message: expect.stringMatching(message) })
