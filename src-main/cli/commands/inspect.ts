import type { Command } from 'commander'
import { inspectData, type Inspection } from '../../datasets/inspect.ts'
import { labAction } from '../command.ts'

export function inspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('detect the format of data files or banks, and count their users, queries and skipped rows')
    .argument('<files...>', 'files, folders or quoted patterns')
  labAction(command, async ({ args, signal }) => {
    const inspections: Inspection[] = []
    for (const path of args) inspections.push(await inspectData(path, signal))
    const documents = inspections.map(({ file, format, users, queries, skipped, reasons, notes }) => ({
      file,
      format,
      users,
      queries,
      skipped,
      reasons,
      notes,
    }))
    return { json: documents.length === 1 ? documents[0] : documents, text: inspections.map(describe).join('\n\n') }
  })
}

function describe({ file, format, users, queries, skipped, reasons, notes }: Inspection): string {
  return [
    file,
    `  format   ${format}`,
    `  users    ${users}`,
    `  queries  ${queries}`,
    `  skipped  ${skipped}`,
    ...reasons.map(({ reason, count, first }) => `    ${count} × ${reason} (first: ${first})`),
    ...notes.map((note) => `  note     ${note}`),
  ].join('\n')
}
