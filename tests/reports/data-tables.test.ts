import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { tableFormatOf } from '../../src-main/reports/data-tables/formats.ts'
import { headingsOf, inBatches, rowOf } from '../../src-main/reports/data-tables/rows.ts'
import { sweepColumns } from '../../src-main/reports/data-tables/sweep.ts'
import { boolean, integer, number, text } from '../../src-main/reports/data-tables/table.ts'
import { scratchFolder } from '../support/scratch.ts'
import { readTableFile, tableFormats } from '../support/table-files.ts'
import { awkwardTexts } from '../support/troubled-runs.ts'

const columns = Object.entries({ text, integer, number, boolean }).map(([name, make]) =>
  make(name, (item: object) => item[name]),
)

function write(file: string, items: object[]) {
  const warnings: string[] = []
  const batches = inBatches(
    items.map((item) => rowOf(columns, item)),
    300,
  )
  const chunks = tableFormatOf(file)!.encode(headingsOf(columns), batches, (warning) => warnings.push(warning))
  writeFileSync(file, Buffer.concat([...chunks].map((chunk) => Buffer.from(chunk))))
  return warnings
}

test.each(tableFormats)('any rows come back from %s as they were, over several batches or none', async (format) => {
  const file = path.join(scratchFolder(), `table.${format}`)
  const item = fc.record(
    {
      text: fc.option(fc.oneof(fc.string({ unit: 'grapheme' }), fc.string(), fc.constantFrom(...awkwardTexts))),
      integer: fc.option(fc.maxSafeInteger()),
      number: fc.option(
        fc.oneof(
          fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0),
          fc.integer(),
        ),
      ),
      boolean: fc.option(fc.boolean()),
    },
    { noNullPrototype: true },
  )
  const property = fc.asyncProperty(fc.array(item, { maxLength: 40, size: 'max' }), async (items) => {
    write(file, items)
    expect(await readTableFile(file)).toEqual(items)
  })
  await fc.assert(property, { seed: 1, numRuns: 40, examples: [[[]]] })
})

test('no CSV cell starts like a formula, numbers stay numbers, and a warning counts the changed texts', () => {
  const file = path.join(scratchFolder(), 'TABLE.CSV')
  const texts = ['=1+1', ' @x', '- item', '+1', '\tx', "'quoted'", 'a = b']
  const warnings = write(
    file,
    texts.map((text) => ({ text, number: -1.5 })),
  )
  const content = readFileSync(file, 'utf8')
  expect(content[0]).toBe('\uFEFF')
  const rows = parse(content, { bom: true, columns: true })
  expect(rows.map((row) => row.text)).toEqual(["'=1+1", "' @x", "'- item", "'+1", "'\tx", "''quoted'", 'a = b'])
  expect(rows[0].number).toBe('-1.5')
  expect(warnings).toEqual([expect.stringContaining('before 6 texts')])
})

test('JSON Lines keeps a whole score a float, and mends half a surrogate pair', () => {
  const file = path.join(scratchFolder(), 'table.jsonl')
  write(file, [{ text: 'a\uD83D', integer: 1, number: 1 }])
  expect(readFileSync(file, 'utf8')).toBe('{"text":"a\uFFFD","integer":1,"number":1.0,"boolean":null}\n')
})

test('each swept key is a column of its values’ type, and a name that is taken gets a prefix', () => {
  const swept = sweepColumns([
    { condition: 'a', values: { rounds: 5, 'feedback.flip': 0, think: 'true', seed: 'x', 'models.judge': 'j' } },
    { condition: 'b', values: { rounds: 10, 'feedback.flip': 0.1, think: 'false', seed: 1 } },
  ])
  const own = [integer('seed', () => 1), number('seed', () => 2, 'metrics'), number('rounds', () => 3, 'metrics')]
  expect(headingsOf([...swept, ...own]).map(({ name, type }) => `${name} ${type}`)).toEqual([
    'condition text',
    'rounds integer',
    'feedback.flip number',
    'think boolean',
    'sweep.seed text',
    'models.judge text',
    'seed integer',
    'metrics.seed number',
    'metrics.rounds number',
  ])
  expect(rowOf(swept, { condition: 'b' })).toEqual(['b', 10, 0.1, false, '1', null])
  expect(sweepColumns([{ condition: '', values: {} }])).toEqual([])
})
