import { mean, sum } from 'd3'
import type { HistoryEntry } from '../../datasets/types.ts'
import { layoutMarks, type Text, textOf } from './text.ts'

/** The traits of a response that mean the same on every query, so that their weights carry over. */
const traits = [
  'consensus',
  'reputation',
  'historyLength',
  'historyLayout',
  'historyPhrases',
  'length',
  'middlingLength',
  'echo',
  'variety',
] as const

export type Feature = (typeof traits)[number] | 'layout'

/** The columns of a feature row. */
export const features: Feature[] = [...traits, ...layoutMarks.map(() => 'layout' as const)]

/** How the outputs in a user's history are written. */
export interface Habits {
  length: number
  layout: number[]
  /** The share of outputs that hold each phrase. */
  phrases: Map<string, number>
}

const latestOutputs = 50

export function latestTexts(history: HistoryEntry[]): Text[] {
  const outputs = history.filter(({ output }) => output.trim() !== '')
  return outputs.slice(-latestOutputs).map(({ output }) => textOf(output))
}

export function habitsOf(history: HistoryEntry[]): Habits | null {
  const texts = latestTexts(history)
  if (texts.length === 0) return null
  const phrases = new Map<string, number>()
  for (const text of texts) {
    for (const phrase of text.phrases) phrases.set(phrase, (phrases.get(phrase) ?? 0) + 1 / texts.length)
  }
  return {
    length: sum(texts, (text) => text.length) / texts.length,
    layout: layoutMarks.map((_, mark) => sum(texts, (text) => text.layout[mark]) / texts.length),
    phrases,
  }
}

/** A response, with the measures that do not depend on the other responses. */
export interface Response extends Text {
  historyLength: number
  historyLayout: number
  historyPhrases: number
  /** The share of its words that are in the query. */
  echo: number
  /** The share of its words that are distinct. */
  variety: number
}

export function responseOf(content: string, queryWords: Set<string>, habits: Habits | null): Response {
  const text = textOf(content)
  const { words, length, layout, phrases } = text
  const familiar = sum(phrases, (phrase) => Math.sqrt(habits?.phrases.get(phrase) ?? 0))
  return {
    ...text,
    historyLength: habits ? -Math.abs(length - habits.length) : 0,
    historyLayout: habits ? -Math.hypot(...layout.map((count, mark) => count - habits.layout[mark])) : 0,
    historyPhrases: familiar / Math.sqrt(phrases.size || 1),
    echo: words.filter((word) => queryWords.has(word)).length / (words.length || 1),
    variety: new Set(words).size / (words.length || 1),
  }
}

/** One row per response, in the order of `features`. Each trait is measured against the other responses. */
export function featureRows(responses: Response[], consensus: number[], reputation: number[]): number[][] {
  const scaled = (measure: (response: Response) => number, slight: number): number[] =>
    standardised(responses.map(measure), slight)
  const length = scaled((response) => response.length, 0.1)
  const columns: Record<(typeof traits)[number], number[]> = {
    consensus,
    reputation: standardised(reputation, 0.05),
    historyLength: scaled((response) => response.historyLength, 0.1),
    historyLayout: scaled((response) => response.historyLayout, 0.3),
    historyPhrases: scaled((response) => response.historyPhrases, 0.05),
    length,
    middlingLength: standardised(
      length.map((value) => -Math.abs(value)),
      0.1,
    ),
    echo: scaled((response) => response.echo, 0.05),
    variety: scaled((response) => response.variety, 0.05),
  }
  const layout = layoutMarks.map((_, mark) => scaled((response) => response.layout[mark], 0.3))
  const ordered = [...traits.map((trait) => columns[trait]), ...layout]
  return responses.map((_, i) => ordered.map((column) => column[i]))
}

/** Standard scores, except that a spread below `slight` is not magnified. */
export function standardised(values: number[], slight: number): number[] {
  const centre = mean(values) ?? 0
  const spread = Math.sqrt((mean(values, (value) => (value - centre) ** 2) ?? 0) + slight ** 2)
  return values.map((value) => (value - centre) / spread)
}
