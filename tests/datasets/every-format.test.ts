import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { range, sum } from 'd3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readDataset } from '../../src-main/datasets/read.ts'
import { InputError } from '../../src-main/foundation/errors.ts'
import { scratchFolder } from '../support/scratch.ts'
import { pairsByUser } from './files.ts'
import { tableWriters, type Style, type Table } from './table-writers.ts'

interface Written {
  user: string | null
  input: string | null
  output: string | null
}

const piece = fc.constantFrom(
  '"',
  ',',
  ', ',
  ';',
  '\t',
  '|',
  '\n',
  ' ',
  '\\',
  '{',
  '<',
  '&',
  'NA',
  'NaN',
  'é',
  '字',
  '😀',
  'a',
)
const text = fc.string({ unit: piece, maxLength: 6 })
const orMissing = (cell: fc.Arbitrary<string>) => fc.option(cell, { freq: 8 })

/** Names that other layouts use, and two rivals for the output. */
const rivals = ['response', 'reference']
const extras = [
  'id',
  'date',
  'preference',
  'persona',
  'options',
  'profile',
  'messages',
  'data',
  'name',
  'columns',
  ...rivals,
]

const style: fc.Arbitrary<Style> = fc.record({
  quoteAll: fc.boolean(),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  byteOrderMark: fc.boolean(),
  missingCell: fc.constantFrom('', 'NA'),
  missingField: fc.constantFrom('null', 'NaN', 'left out'),
})

const sample = fc
  .record({
    roleNames: fc.tuple(
      fc.constantFrom('user', 'User ID', 'author'),
      fc.constantFrom('input', 'question', 'Prompt'),
      fc.constantFrom('output', 'answer', 'Reply'),
    ),
    extraNames: fc.subarray(extras),
    cells: fc.array(
      fc.record({
        user: orMissing(fc.constantFrom('ana', 'Zoë', 'NA', '1497549923779084388', '1497549923779084389')),
        input: orMissing(text),
        output: orMissing(text),
        extra: orMissing(text),
      }),
      { minLength: 4, maxLength: 16, size: 'max' },
    ),
  })
  .chain(({ roleNames, extraNames, cells }) => {
    // The row's number keeps texts apart, so that none is dropped as a repeat. One row is whole, to show every column.
    const written = [...cells, { user: 'ana', input: '', output: '', extra: '' }].map(
      ({ user, input, output, extra }, n) => ({
        user,
        input: input === null ? null : `${input}q${n}`,
        output: output === null ? null : `a${n}${output}`,
        extra: extra === null ? null : `${extra}x${n}`,
      }),
    )
    const names = [...roleNames, ...extraNames]
    const shuffled = (length: number) => fc.shuffledSubarray(range(length), { minLength: length })
    return fc
      .tuple(shuffled(names.length), shuffled(written.length), shuffled(written.length))
      .map(([columns, order, labels]) => {
        // A row with no cell at all is a blank line, which is no row.
        const rows = order
          .map((n) => written[n])
          .filter(({ user, input, output }) => (user ?? input ?? output) !== null)
        const table: Table = {
          names: columns.map((n) => names[n]),
          rows: rows.map(({ user, input, output, extra }) =>
            columns.map((n) => (n < 3 ? [user, input, output][n] : extra)),
          ),
          labels: labels.slice(0, rows.length),
        }
        const ambiguous = roleNames[2] !== 'output' && extraNames.some((name) => rivals.includes(name))
        return { rows, table, ambiguous, output: roleNames[2] }
      })
  })

/** The manual's rule: of a user's whole rows, the first half is history. */
function expectedUsers(rows: Written[]) {
  const whole = rows.filter(({ user, input, output }) => user !== null && input !== null && output !== null)
  const users = [...Map.groupBy(whole, ({ user }) => user!)].filter(([, own]) => own.length > 1)
  return Object.fromEntries(
    users.map(([user, own]) => {
      const pairs = own.map(({ input, output }) => [input!.trim(), output!.trim()])
      const half = Math.floor(pairs.length / 2)
      return [user, { history: pairs.slice(0, half), queries: pairs.slice(half) }]
    }),
  )
}

/** The users that a file gives, and how many rows are either used or counted as skipped, also by a refusal. */
async function outcomeOf(file: string, columns?: { output: string }) {
  try {
    const { format, users, skipped } = await readDataset(file, { columns })
    const used = sum(users, ({ history, queries }) => history.length + queries.length)
    return { format, users: pairsByUser(users), rows: used + sum(skipped, ({ count }) => count) }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    const [cause = error.message] = /could be the output|no usable user/.exec(error.message) ?? []
    return { cause, rows: sum(error.message.matchAll(/^ {2}(\d+) skipped/gm), ([, count]) => Number(count)) }
  }
}

test('one table gives the same users in every format, or a refusal with its cause, and every row is accounted for', async () => {
  const file = path.join(scratchFolder(), 'table')
  const causes = new Set<string | undefined>()
  const property = fc.asyncProperty(sample, style, async ({ rows, table, ambiguous, output }, chosenStyle) => {
    const users = expectedUsers(rows)
    const usable = Object.keys(users).length > 0
    const settled = { ...(usable ? { format: 'table', users } : { cause: 'no usable user' }), rows: rows.length }
    const expected = ambiguous ? [{ cause: 'could be the output', rows: 0 }, settled] : [settled]
    for (const [container, write] of Object.entries(tableWriters)) {
      writeFileSync(file, await write(table, chosenStyle))
      const outcomes = [await outcomeOf(file), ...(ambiguous ? [await outcomeOf(file, { output })] : [])]
      expect({ container, outcomes }).toEqual({ container, outcomes: expected })
      for (const { cause } of outcomes) causes.add(cause)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
  expect(causes).toEqual(new Set([undefined, 'could be the output', 'no usable user']))
})
