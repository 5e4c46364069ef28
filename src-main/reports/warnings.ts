// What every kind of run warns of, and when its failures rule out a ranking.
import { z } from 'zod'
import { counted } from '../figures/format.ts'
import { lostCalls } from '../store/calls.ts'
import type { Database } from '../store/database.ts'
import { readRunDocument, type Run } from '../store/runs.ts'

/** The servers that did not answer when the run last started. */
export const serverWarningsDocument = 'local:server-warnings'

export const unrankedNote = 'Too much failed for a ranking, so the rows are in the order of the spec.'

/** Failures are not random, so a mean over what is left cannot be set against the others' once over a fifth is lost. */
export function losesRank(lost: number, of: number): boolean {
  return 5 * lost > of
}

/** The start of each kind's list. */
export function runWarnings(db: Database, { id, manifest }: Run): string[] {
  // A run of version 0.1.0 has its skipped rows only as counts.
  const skips = manifest.data.flatMap(({ name, skipped }) =>
    skipped.map(({ reason, count }) => `${name}: ${counted(count, 'row')} skipped: ${reason}`),
  )
  return [
    ...manifest.warnings,
    ...skips.filter((skip) => !manifest.warnings.some((known) => known.startsWith(skip))).map((skip) => `${skip}.`),
    ...z
      .array(z.string())
      .default([])
      .parse(readRunDocument(db, id, serverWarningsDocument)),
    ...lostCalls(db, id).map(({ model, purpose, cause, calls, detail }) =>
      cause === 'refused'
        ? `The server refused ${counted(calls, `"${purpose}" call`)} to ${model}: ${detail}`
        : `${counted(calls, `"${purpose}" call`)} to ${model} gave no text. ${detail}`,
    ),
  ]
}
