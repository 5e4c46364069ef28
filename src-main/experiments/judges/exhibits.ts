import { z } from 'zod'
import { exhibitSchema } from '../../reports/judge-check.ts'
import { InputError } from '../../foundation/errors.ts'
import type { Judgement } from '../../judges/reason.ts'
import type { Database } from '../../store/database.ts'
import { readItemExhibits, readItemResults, type ItemKey } from '../../store/judged-items.ts'
import { itemResult, type ItemExhibit, type ItemResult } from './play.ts'
import { hasFailed } from './scores.ts'

export const itemOutcomes = ['right', 'wrong', 'tie', 'rated', 'failed'] as const

export interface ItemView {
  item: number
  outcome: (typeof itemOutcomes)[number]
  exhibit: ItemExhibit
}

const message = z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })
const storedExhibit = exhibitSchema.extend({
  judgements: z.array(z.object({ question: z.array(message), answer: z.string() }).nullable()).optional(),
})

function outcomeOf(result: ItemResult): ItemView['outcome'] {
  if (hasFailed(result)) return 'failed'
  if (!result.pair) return 'rated'
  const { verdict, better } = result.pair
  return verdict === 0.5 ? 'tie' : verdict === 1 - better ? 'right' : 'wrong'
}

export interface StoredItem extends ItemView {
  result: ItemResult
}

/** Every item that one row of the report counts. */
export function storedItems(db: Database, set: Omit<ItemKey, 'item'>): StoredItem[] {
  const exhibits = readItemExhibits(db, set)
  return [...readItemResults(db, set)].map(([item, stored]) => {
    const result = itemResult.parse(stored)
    return { item, result, outcome: outcomeOf(result), exhibit: storedExhibit.parse(exhibits.get(item)) }
  })
}

export function itemViews(db: Database, set: Omit<ItemKey, 'item'>): ItemView[] {
  return storedItems(db, set).map(({ item, outcome, exhibit }) => ({ item, outcome, exhibit }))
}

export function judgementAt(db: Database, { item, ...set }: ItemKey, side: number): Judgement {
  const judgement = storedExhibit.optional().parse(readItemExhibits(db, set).get(item))?.judgements?.[side]
  if (!judgement) throw new InputError('That text has no judgement to explain.')
  return judgement
}
