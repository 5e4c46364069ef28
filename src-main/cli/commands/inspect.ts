import type { Command } from 'commander'
import { readingChoices } from '../../datasets/entry.ts'
import { inspectData, type Inspection } from '../../datasets/inspect.ts'
import { validate } from '../../datasets/validate.ts'
import { printable } from '../../figures/format.ts'
import { InputError } from '../../foundation/errors.ts'
import { labAction } from '../command.ts'

interface Options {
  columns?: string[]
  encoding?: string
  sheet?: string
}

export function inspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('show how data files or banks are read, and count their users, queries and skipped rows')
    .argument('<files...>', 'files, folders or quoted patterns')
    .option(
      '--columns <role=name,...>',
      'as data.columns: the column for user, instruction, input, output, split or messages ("split=" for none)',
      (pairs: string, earlier: string[] = []) => [...earlier, ...pairs.split(/,(?=\s*\w+=)/)],
    )
    .option('--encoding <name>', 'as data.encoding: that of text files, such as windows-1252 (default: utf-8)')
    .option('--sheet <name>', 'as data.sheet: the sheet of a workbook')
  labAction<Options>(command, async ({ args, options: { columns, encoding, sheet }, signal }) => {
    const choices = validate(readingChoices, { columns: columns && columnsFrom(columns), encoding, sheet }, 'inspect')
    const inspections: Inspection[] = []
    for (const path of args) inspections.push(await inspectData(path, choices, signal))
    const documents = inspections.map(({ bank: _bank, preview: _preview, ...document }) => document)
    return { json: documents.length === 1 ? documents[0] : documents, text: inspections.map(describe).join('\n\n') }
  })
}

function columnsFrom(pairs: string[]): Record<string, string | null> {
  const entries = pairs.map((pair) => {
    const [role, ...name] = pair.split('=')
    if (name.length === 0) throw new InputError(`--columns: write role=name, as in output=reference, not "${pair}".`)
    return [role.trim(), name.join('=') || null]
  })
  return Object.fromEntries(entries)
}

function describe(found: Inspection): string {
  const taken = Object.entries(found.columns).map(([role, name]) => `${role} = ${name}`)
  return [
    found.file,
    `  format   ${found.format} (${found.container})`,
    ...(taken.length > 0 ? [`  columns  ${taken.join(', ')}`] : []),
    ...(found.otherColumns.length > 0 ? [`  unused   ${found.otherColumns.join(', ')}`] : []),
    `  users    ${found.users}`,
    `  queries  ${found.queries}`,
    `  skipped  ${found.skipped}`,
    ...found.reasons.map(({ reason, count, first }) => `    ${count} × ${reason} (first: ${first})`),
    ...found.notes.map((note) => `  note     ${note}`),
  ]
    .map(printable)
    .join('\n')
}
