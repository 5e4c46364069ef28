import { readFileSync } from 'node:fs'
import type { HistoryEntry } from '../../datasets/types.ts'
import { resourcePath } from '../../foundation/locations.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { randomFor, shuffled } from '../../foundation/random.ts'
import type { Gateway } from '../../models/types.ts'
import { buildPool } from '../../personas/pool.ts'
import type { StoredPool } from './documents.ts'
import type { Protocol } from './protocol.ts'
import { sampleOf } from './writing.ts'

export function shippedPersonas(): string[] {
  return JSON.parse(readFileSync(resourcePath('studies', 'personas.json'), 'utf8')).personas
}

/** Everyone with the same seed gets the same shipped personas, each in an order of their own. */
export async function choosePool(
  gateway: Gateway,
  { owner, seed, models, personas: { source, count, tokens } }: Protocol,
  history: HistoryEntry[],
  progress: ReportProgress,
): Promise<StoredPool> {
  const ordered = (texts: string[]): string[] => shuffled(texts, randomFor(owner, 'pool'))
  const shipped = ordered(shuffled(shippedPersonas(), randomFor(seed, 'shipped personas')).slice(0, count))
  if (source === 'shipped' || history.length === 0) return { source: 'shipped', keywords: [], personas: shipped }

  let done = 0
  const report = (): void => progress({ stage: 'Building personas from your writing', done: done++, total: count })
  report()
  const request = { owner, history: sampleOf(history), count, tokens, models }
  const built = await buildPool(gateway, { ...request, construction: 'keywords' }, report)
  if (built.status === 'failed') return { source: 'fallback', keywords: [], personas: shipped }
  return { source, keywords: built.value.keywords, personas: ordered(built.value.personas.map(({ text }) => text)) }
}
