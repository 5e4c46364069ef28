import { deviation, mean, sum } from 'd3'
import type { HistoryEntry } from '../../datasets/types.ts'
import { latestTexts, standardised } from './features.ts'
import { isMark, type Text } from './text.ts'

/** How some texts are written. */
interface Usage {
  length: number
  /** The share of texts that hold each sign. */
  signs: Map<string, number>
}

/** What sets the outputs in a user's history apart from the responses that personas write. */
export interface Voice {
  own: Usage
  /** Summed over earlier queries. */
  others: Usage
  queries: number
}

/** Log odds for each unit by which the user exceeds the personas, and for each standard deviation of missed length. */
const strengths = { mark: 1, symbol: 0.3, word: 0.2, length: 0.2, missedLength: 0.5 }
/** A sign that is rarer than this, in the history and over all queries, tells of a subject and not of a manner. */
const leastShare = 0.2
/** The widest spread of log odds. A history of one long text would otherwise stake everything on one response. */
const widestSpread = 1.5

export function voiceOf(history: HistoryEntry[]): Voice | null {
  const texts = latestTexts(history)
  return texts.length === 0 ? null : { own: usageOf(texts), others: { length: 0, signs: new Map() }, queries: 0 }
}

/** Adds a finished query's responses. */
export function hear(voice: Voice, texts: Text[]): Voice {
  if (texts.length === 0) return voice
  const usage = usageOf(texts)
  const queries = voice.queries + 1
  const signs = new Map(voice.others.signs)
  for (const [sign, share] of usage.signs) signs.set(sign, (signs.get(sign) ?? 0) + share)
  // Most signs belong to one query's subject. Dropping them keeps the cost of a query the same however many came before.
  for (const [sign, total] of signs) if (total < (leastShare * queries) / 4) signs.delete(sign)
  return { ...voice, others: { length: voice.others.length + usage.length, signs }, queries }
}

/** For each response to one query, the log odds that the user would have written it rather than a persona. Mean 0. */
export function resemblance({ own, others, queries }: Voice, texts: Text[]): number[] {
  const present = usageOf(texts)
  const leanings = new Map<string, number>()
  for (const [sign, share] of present.signs) {
    const [mine, earlier] = [own.signs.get(sign) ?? 0, others.signs.get(sign) ?? 0]
    if (isMark(sign) || Math.max(mine, earlier / (queries + 1)) >= leastShare)
      leanings.set(sign, strengthOf(sign) * (mine - (earlier + share) / (queries + 1)))
  }
  const verbosity = own.length - (others.length + present.length) / (queries + 1)
  const lengths = standardised(
    texts.map(({ length }) => length),
    0.1,
  )
  const odds = texts.map(
    ({ signs }, i) =>
      sum(signs, (sign) => leanings.get(sign)) +
      strengths.length * verbosity * lengths[i] -
      strengths.missedLength * Math.abs(lengths[i] - verbosity),
  )
  const average = mean(odds)!
  const scale = Math.min(1, widestSpread / (deviation(odds) ?? 0))
  return odds.map((value) => scale * (value - average))
}

function strengthOf(sign: string): number {
  if (isMark(sign)) return strengths.mark
  return /^[\p{L}\p{N}]/u.test(sign) ? strengths.word : strengths.symbol
}

function usageOf(texts: Text[]): Usage {
  const signs = new Map<string, number>()
  for (const text of texts) for (const sign of text.signs) signs.set(sign, (signs.get(sign) ?? 0) + 1 / texts.length)
  return { length: mean(texts, ({ length }) => length)!, signs }
}
