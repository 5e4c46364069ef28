import { gzipSync } from 'node:zlib'
import { range } from 'd3'
import { strToU8, unzipSync, zipSync } from 'fflate'
import { parquetWriteBuffer } from 'hyparquet-writer'
import { expect, test } from 'vitest'
import { nullsInChunks } from '../../src-main/datasets/containers/non-finite.ts'
import { hashData } from '../../src-main/datasets/fingerprint.ts'
import { readDataset } from '../../src-main/datasets/read.ts'
import { fileWith, folderWith, outputs, pairsByUser, references, refusal, workbook } from './files.ts'

const header = ['user', 'input', 'output']
const cells = [
  ['ana', 'q0', 'say "hi", then go'],
  ['ana', 'q1', 'NA'],
]
const ana = { ana: { history: [cells[0].slice(1)], queries: [cells[1].slice(1)] } }
const csv = 'user,input,output\nana,q0,"say ""hi"", then go"\nana,q1,"NA"\n'
const records = cells.map(([user, input, output]) => ({ user, input, output }))

test.each(
  Object.entries({
    "R's write.table": '"user" "input" "output"\n"1" "ana" "q0" "say \\"hi\\", then go"\n"2" "ana" "q1" "NA"\n',
    "R's write.table with commas":
      '"user","input","output"\n"1","ana","q0","say \\"hi\\", then go"\n"2","ana","q1","NA"\n',
    "R's write.table with tabs": 'user\tinput\toutput\n1\tana\tq0\tsay "hi", then go\n2\tana\tq1\t"NA"\n',
    "R's write.csv2":
      '"";"user";"input";"output";"n"\n"1";"ana";"q0";"say ""hi"", then go";NA\n"2";"ana";"q1";"NA";NA\n',
    'two tables pasted together, in two orders':
      'user,input,output\nana,q0,"say ""hi"", then go"\nuser,output,input\nana,"NA",q1',
    'a sorted frame':
      '{"user":{"9":"ana","2":"ana"},"input":{"9":"q0","2":"q1"},"output":{"9":"say \\"hi\\", then go","2":"NA"}}',
    'a sorted frame by rows': `{"9":${JSON.stringify(records[0])},"2":${JSON.stringify(records[1])}}`,
    'rows under one key': { version: 2, examples: records },
    "an array with Python's NaN": JSON.stringify(records).replaceAll('}', ', "a": NaN, "b": [-Infinity]}'),
  }),
)('%s is read', async (_, content) => {
  const { users, skipped } = await readDataset(fileWith(content))
  expect([pairsByUser(users), skipped]).toEqual([ana, []])
})

test('data.encoding reads UTF-16, as Excel and PowerShell write it', async () => {
  for (const text of [csv, JSON.stringify(records)]) {
    const { users } = await readDataset(fileWith(Buffer.from(`\uFEFF${text}`, 'utf16le')), { encoding: 'utf-16le' })
    expect(pairsByUser(users)).toEqual(ana)
  }
})

test('NaN becomes null outside text only, wherever the chunks end', () => {
  const json = String.raw`[{"a": "NaN, \"NaN\", \\", "b": NaN, "c, NaN": [-Infinity, "Infinity"]}]`
  for (const cut of range(json.length)) {
    const nulls = nullsInChunks()
    const text = nulls.next(json.slice(0, cut)) + nulls.next(json.slice(cut)) + nulls.rest()
    expect(JSON.parse(text)).toEqual([{ a: 'NaN, "NaN", \\', b: null, 'c, NaN': [null, 'Infinity'] }])
  }
})

test.each(['NULL', '\\N', '#N/A', 'NaN', '<NA>'])('a bare %s is a missing value', async (mark) => {
  const { users, skipped } = await readDataset(fileWith(`${csv}${mark},q2,a\n${mark},q3,b\n`))
  expect([pairsByUser(users), skipped]).toEqual([
    ana,
    [{ reason: expect.stringContaining(mark), count: 2, first: 'line 4' }],
  ])
})

test('text that an unquoted comma pushes into the next column is not cut short in silence', async () => {
  const text = 'user,input,output,stars\nana,q0,a0,5\nana,q1,a1,\nana,q2,"Well, yes",4,\nana,q3,Thanks, Ben,\n'
  const { users, skipped } = await readDataset(fileWith(text))
  expect(references(users[0])).toEqual(['a1', 'Well, yes'])
  expect(skipped).toMatchObject([{ reason: expect.stringMatching(/^more cells/), count: 1, first: 'line 5' }])
})

test('a quoted text whose lines hold commas is text, unless they are rows of known users', async () => {
  const table = (lines: string) => fileWith(`user,input,output\nana,q0,"${lines}"\nana,q1,a1\nben,q0,a0\nben,q1,a1\n`)
  for (const text of ['Totals\n1,2,3', 'Dear all\nben, thanks, bye'])
    expect((await readDataset(table(text))).users.flatMap(outputs)).toContain(text)
  await expect(readDataset(table('Never again\nben,q2,It is 27'))).rejects.toMatchObject(refusal(/join lines 2 to 3/))
})

test('a quote that is never closed is found by its line, also far into a file', async () => {
  const rows = range(5000).map((n) => `ana,q${n},a${n}\n`)
  for (const before of [rows.slice(0, 2), rows]) {
    await expect(
      readDataset(fileWith(`user,input,output\n${before.join('')}ana,q,"Never\nana,q,a\n`)),
    ).rejects.toMatchObject(refusal(new RegExp(`on line ${before.length + 2} is not closed`)))
  }
})

test.each(['INT64', 'BYTE_ARRAY'] as const)('decimal ids stored as %s keep their digits and sign', async (type) => {
  const ids = [-149754992377908438n, 149754992377908438n, 149754992377908439n]
  const bytes = parquetWriteBuffer({
    columnData: [
      { name: 'user', data: ids.flatMap((id) => [id, id]) },
      { name: 'input', data: range(6).map(String) },
      { name: 'output', data: range(6).map(String) },
    ],
    schema: [
      { name: 'root', num_children: 3 },
      { name: 'user', type, converted_type: 'DECIMAL', precision: 18, scale: 0, repetition_type: 'OPTIONAL' },
      { name: 'input', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
      { name: 'output', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
    ],
  })
  const { users } = await readDataset(fileWith(new Uint8Array(bytes)))
  expect(users.map(({ id }) => id).toSorted()).toEqual(ids.map(String))
})

test("a workbook's table is found below a title and beside other sheets, which are named", async () => {
  const file = fileWith(
    await workbook({ 'Read me': [['Notes']], Replies: [['Title'], [], header, cells[0], [], cells[1]] }),
  )
  const { users, notes, decision } = await readDataset(file)
  expect([pairsByUser(users), notes]).toEqual([ana, [expect.stringMatching(/not read: "Read me"$/)]])
  expect(decision.container).toBe('Excel workbook, sheet "Replies", header on row 3')
})

test('two sheets with a table need data.sheet', async () => {
  const file = fileWith(await workbook({ Pilot: [header, ['ben', 'q', 'a']], Main: [header, ...cells] }))
  await expect(readDataset(file)).rejects.toMatchObject(refusal(/sheets "Pilot", "Main".*data\.sheet/))
  await expect(readDataset(file, { sheet: 'Last' })).rejects.toMatchObject(refusal(/Choose from: "Pilot", "Main"/))
  await expect(readDataset(fileWith(csv), { sheet: 'Main' })).rejects.toMatchObject(refusal(/no workbook/))
  expect(pairsByUser((await readDataset(file, { sheet: 'Main' })).users)).toEqual(ana)
})

test('a folder is read without the workbook that its files were exported from, and keeps its hash', async () => {
  const book = await workbook({ Sheet1: [header, ...cells] })
  const folder = folderWith({ 'a.csv': csv, 'a.xlsx': book })
  expect(await readDataset(folder)).toMatchObject({
    skipped: [],
    notes: [expect.stringMatching(/not read: "a\.xlsx"/)],
  })
  expect(await hashData(folder)).toBe(await hashData(fileWith(csv)))
  expect(pairsByUser((await readDataset(folderWith({ 'a.xlsx': book }))).users)).toEqual(ana)
})

async function changedWorkbook(change: (sheet: string) => string) {
  const parts = unzipSync(await workbook({ Sheet1: [header, ...cells] }))
  const name = 'xl/worksheets/sheet1.xml'
  return zipSync({ ...parts, [name]: strToU8(change(Buffer.from(parts[name]).toString())) })
}

/** An archive whose directory says that its one part unpacks to 256 MB. */
function hugeArchive() {
  const bytes = Buffer.from(zipSync({ 'xl/workbook.xml': new Uint8Array(300_000) }, { level: 0 }))
  bytes.writeUInt32LE(2 ** 28, bytes.indexOf('PK\x01\x02', 0, 'latin1') + 24)
  return bytes
}

test.each<[string, () => unknown, RegExp]>([
  ['an Excel 97 workbook', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as \.xlsx/],
  ['a gzipped table', () => gzipSync(csv), /gzip\. Unpack it/],
  ['a zipped table', () => zipSync({ 'a.csv': strToU8(csv) }), /zip archive, but no Excel workbook/],
  ['a cut workbook', async () => (await workbook({ Sheet1: [header] })).subarray(0, 500), /as an Excel workbook/],
  ['a workbook past the limit', hugeArchive, /unpacks to more than 200 MB/],
  [
    'a workbook with a stray cell in its last corner',
    () =>
      changedWorkbook((xml) => xml.replace('</sheetData>', '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>$&')),
    /stray cell/,
  ],
  ['rows without names', () => cells, /orient="records"/],
  ['several lists of rows', () => ({ train: records, test: records }), /several lists of rows: "train", "test"/],
  ['columns of two lengths', () => ({ user: ['a', 'a'], input: ['q'], output: ['a', 'b'] }), /differ in length/],
])('%s is refused with its cause', async (_, content, message) => {
  await expect(readDataset(fileWith(await content()))).rejects.toMatchObject(refusal(message))
})
