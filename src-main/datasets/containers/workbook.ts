import { readFile } from 'node:fs/promises'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { listed, Undecided } from '../decision.ts'
import { textOf } from '../layouts/fields.ts'
import { limits, megabytes } from '../../foundation/limits.ts'
import { statOf } from '../text.ts'
import { checkNames, findHeader, linesAboveHeader, repeatedHeader } from './header.ts'
import { longInteger } from './json.ts'
import type { Container, Entry, Search } from './types.ts'

interface Sheet {
  sheet: string
  data: unknown[][]
}

/** Reads the chosen sheet, or the only one that has a table's header. The workbook is held in memory. */
export async function openWorkbook(path: string, { sheet: choice, wanted }: Search): Promise<Container> {
  const filled = (await readSheets(path)).filter(({ data }) => data.length > 0)
  const sheets = filled.map(({ sheet }) => sheet)
  const known = { isText: false, sheets }
  if (filled.length === 0) throw new InputError(`${path} is empty.`)
  if (choice !== undefined && !sheets.some((sheet) => sheet.trim() === choice))
    throw new Undecided(`${path} has no rows on a sheet called "${choice}". Choose from: ${listed(sheets)}.`, known)
  const headed = filled
    .filter(({ sheet }) => choice === undefined || sheet.trim() === choice)
    .flatMap(({ sheet, data }) => {
      const lines = data
        .slice(0, linesAboveHeader + 1)
        .map((cells, row) => ({ sheet, data, row, names: cells.map(textOf) }))
      return findHeader(lines, wanted) ?? []
    })
  const tables = headed.filter(({ whole }) => whole)
  if (tables.length === 0) {
    const names = findHeader(headed, wanted)?.names.filter(Boolean) ?? []
    throw new Undecided(`${path} has the columns ${listed(names)}. ${wanted.advice(names)}`, { ...known, names })
  }
  if (tables.length > 1) {
    const rivals = listed(tables.map(({ sheet }) => sheet))
    throw new Undecided(`${path} has a table on each of the sheets ${rivals}. Choose one in data.sheet.`, known)
  }
  const [{ sheet, data, row, names }] = tables
  checkNames(names, path)
  const others = choice === undefined ? sheets.filter((name) => name !== sheet) : []
  return {
    ...known,
    description: `Excel workbook, sheet "${sheet}"${row > 0 ? `, header on row ${row + 1}` : ''}`,
    notes:
      others.length > 0 ? [`Sheets with no header of ${wanted.inWords}, which are not read: ${listed(others)}`] : [],
    entries: () => sheetEntries(data, row, names),
  }
}

function* sheetEntries(data: unknown[][], headerRow: number, header: string[]): Generator<Entry> {
  let names = header
  for (const [row, cells] of data.entries()) {
    if (row <= headerRow || cells.every((cell) => cell === null)) continue
    const repeated = repeatedHeader(names, cells)
    if (repeated) names = repeated
    else yield { at: `row ${row + 1}`, value: Object.fromEntries(names.map((name, place) => [name, cells[place]])) }
  }
}

async function readSheets(path: string): Promise<Sheet[]> {
  if ((await statOf(path)).size > limits.workbookBytes) throw tooLarge(path)
  const bytes = await readFile(path)
  // Loaded here, so that commands which read no workbook start without it.
  const { default: readWorkbook } = await import('read-excel-file/universal')
  try {
    await checkSize(bytes, path)
    return await readWorkbook(bytes, { parseNumber: (text) => (longInteger.test(text) ? text : Number(text)) })
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`${path} cannot be read as an Excel workbook (${messageOf(error)}). Save it again as .xlsx.`)
  }
}

/** The library unpacks every part, and fills each sheet with empty cells out to its last row and column. */
async function checkSize(bytes: Uint8Array, path: string): Promise<void> {
  const { unzipSync } = await import('fflate')
  const sizes = new Map<string, number>()
  unzipSync(bytes, { filter: ({ name, originalSize }) => !sizes.set(name, (sizes.get(name) ?? 0) + originalSize) })
  if (!sizes.has('xl/workbook.xml')) {
    throw new InputError(
      `${path} is a zip archive, but no Excel workbook. Unpack it, or save the spreadsheet as .xlsx.`,
    )
  }
  if (sizes.values().reduce((sum, size) => sum + size, 0) > limits.workbookBytes) throw tooLarge(path)
  let cells = 0
  for (const sheet of Object.values(unzipSync(bytes, { filter: ({ name }) => name.includes('worksheets/') }))) {
    const xml = Buffer.from(sheet.buffer, sheet.byteOffset, sheet.length).toString('latin1')
    let rows = 0
    let columns = 0
    for (const [, letters, row] of xml.matchAll(/[<:]c [^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>/]*>/g)) {
      rows = Math.max(rows, Number(row))
      columns = Math.max(
        columns,
        [...letters].reduce((number, letter) => 26 * number + letter.charCodeAt(0) - 64, 0),
      )
    }
    cells += rows * columns
  }
  if (cells > limits.cells) {
    throw new InputError(
      `${path} spans more than ${limits.cells} cells. Clear any stray cell far from the table, or save the sheet as "CSV UTF-8".`,
    )
  }
}

function tooLarge(path: string): InputError {
  return new InputError(
    `${path} unpacks to more than ${megabytes(limits.workbookBytes)}, the limit for a workbook. Save the sheet as "CSV UTF-8"; or unpack it, if it is an archive.`,
  )
}
