import { sort } from 'd3'
import { withBest } from '../../../figures/marks.ts'
import type { Row } from '../../../figures/types.ts'
import { spoilersOfRank, type AssistantSummary } from '../scores/summary.ts'

/** Best first, without the controls. Where failures rule out a ranking, in the order of the spec. */
export function ranked(summaries: AssistantSummary[]): AssistantSummary[] {
  const compared = summaries.filter(({ control }) => !control)
  if (spoilersOfRank(summaries).length > 0) return compared
  return sort(compared, ({ likability }) => -(likability.mean ?? -Infinity))
}

/** Where failures rule out a ranking, nothing is best. */
export function marked(summaries: AssistantSummary[], rows: Row[], keys: string[]): Row[] {
  return spoilersOfRank(summaries).length > 0 ? rows : withBest(rows, keys)
}
