import { z } from 'zod'
import { chatLimits } from '../../datasets/chat-exports/limits.ts'
import { addRequest, closeRequest, hasRequest, readRequests } from '../../store/assistant.ts'
import type { Database } from '../../store/database.ts'
import { saveDocument } from '../play/documents.ts'

/** The entries of a preview that the person keeps, the latest first. */
export const importedEntries = z
  .array(
    z.object({
      input: z.string().max(chatLimits.inputCharacters),
      output: z.string().min(1).max(chatLimits.outputCharacters),
      standsAlone: z.boolean(),
    }),
  )
  .max(chatLimits.entries)

export type ImportedEntry = z.output<typeof importedEntries>[number]

export const mostWaiting = 20

/** Replaces the imported chats, and lets the latest of their requests wait as comparisons. */
export function saveChats(db: Database, entries: ImportedEntry[]): void {
  db.transaction(() => {
    saveDocument(db, 'importedChats', entries.map(({ input, output }) => ({ input, output })).toReversed())
    for (const { id, source } of readRequests(db, 'open')) if (source === 'import') closeRequest(db, id)
    const unused = entries.filter(({ input, standsAlone }) => standsAlone && !hasRequest(db, input))
    const distinct = [...Map.groupBy(unused, ({ input }) => input).values()].map(([latest]) => latest)
    for (const { input, output } of distinct.slice(0, mostWaiting).toReversed())
      addRequest(db, { purpose: 'comparison', source: 'import', earlier: [], input, served: output })
  })()
}
