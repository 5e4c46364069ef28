import { existsSync } from 'node:fs'
import { glob, readdir } from 'node:fs/promises'
import path from 'node:path'
import { InputError } from '../foundation/errors.ts'
import { limits } from '../foundation/limits.ts'
import { fileError } from '../foundation/text-file.ts'
import { statOf } from './text.ts'

export interface DataFile {
  path: string
  /** A file of reference answers that lies beside it, as LaMP publishes them. */
  answers?: string
}

const dataExtension = /\.(json|jsonl|ndjson|csv|tsv|parquet|xlsx)$/i

const isWorkbook = (file: string): boolean => /\.xlsx$/i.test(file)

/** The files that a path stands for, in a fixed order: itself, a pattern's matches, or a folder's data files. */
export async function dataFiles(location: string): Promise<DataFile[]> {
  return (await filesAt(location)).files
}

/** The same, and the workbooks that lie in a folder of other data files, which are mostly exports of them. */
export async function filesAt(location: string): Promise<{ files: DataFile[]; workbooks: string[] }> {
  const { found, inFolder } = await pathsAt(location)
  if (found.length === 0) {
    throw new InputError(
      `${location} holds no data file (.json, .jsonl, .csv, .tsv, .parquet or .xlsx). Check the path.`,
    )
  }
  const mixed = inFolder && !found.every(isWorkbook)
  const paths = found.filter((file) => !(mixed && isWorkbook(file))).toSorted()
  const files = paths.map((file) => ({ path: file, answers: answersBeside(file) }))
  const answers = new Set(files.map((file) => file.answers))
  return { files: files.filter((file) => !answers.has(file.path)), workbooks: mixed ? found.filter(isWorkbook) : [] }
}

async function pathsAt(location: string): Promise<{ found: string[]; inFolder: boolean }> {
  const found: string[] = []
  const add = (file: string): void => {
    if (found.push(file) <= limits.files) return
    throw new InputError(`${location} holds more than ${limits.files} files. Name the data set's own folder.`)
  }
  const walk = async (folder: string): Promise<void> => {
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      throw fileError(folder, error)
    })
    for (const entry of entries.filter(({ name }) => !/^(\.|~\$|__MACOSX$)/.test(name))) {
      if (entry.isDirectory()) await walk(path.join(folder, entry.name))
      else if (dataExtension.test(entry.name)) add(path.join(folder, entry.name))
    }
  }
  const isPattern = path.basename(location).includes('*') && !existsSync(location)
  const inFolder = !isPattern && (await statOf(location)).isDirectory()
  if (isPattern) {
    const folder = path.dirname(location)
    for await (const name of glob(path.basename(location), { cwd: folder })) add(path.join(folder, name))
  } else if (inFolder) await walk(location)
  else add(path.normalize(location))
  for (const file of found) {
    if (!(await statOf(file)).isFile())
      throw new InputError(`${file} is not an ordinary file. Name a file or a folder.`)
  }
  return { found, inFolder }
}

/** The published splits among these files, as their names give them. */
export function splitsOf(files: DataFile[]): string[] {
  const split = (file: DataFile): string | undefined =>
    /^(\w+?)(?:-\d{5}-of-\d{5}|_questions\.)/.exec(path.basename(file.path))?.[1]
  return [...new Set(files.flatMap((file) => split(file) ?? []))]
}

function answersBeside(file: string): string | undefined {
  const name = path.basename(file).replace(/(.*)questions/, '$1outputs')
  if (name === path.basename(file) || isWorkbook(file)) return undefined
  const names = [name, name.replace(/\.\w+$/, '.json')]
  return names.map((each) => path.join(path.dirname(file), each)).find((each) => existsSync(each))
}
