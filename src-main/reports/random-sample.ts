// Which items a blind review holds, and which of people's ratings may correct a judge.
import { sort } from 'd3'
import { counted } from '../figures/format.ts'
import { randomFor, shuffled } from '../foundation/random.ts'
import { mean } from '../statistics/inference.ts'
import { isFinished, type Review, type Scores } from '../store/reviews.ts'

/** All that a review of a run can hold: the judged turns or pairs, each in its group, such as its assistant. */
export interface Population<Item> {
  items: Item[]
  groupOf(item: Item): string
  /** A group's sample is shared equally among its strata, such as data sets, because each weighs the same in a mean. */
  stratumOf?(item: Item): string
  keyOf(item: Item): string
}

export interface SampleRatings<Item> {
  /** The mean of the reviewers' scores, or null if none gave the item one. */
  scoreOf(item: Item): number | null
  /** The reviews that count. */
  reviewers: string[]
  /** The groups among which a review's items are shared equally. */
  groups: number
}

/** One from each group in turn, each group in a random order that no score bears on. A review is a stretch of this list. */
export function drawOrder<Item>({ items, groupOf, stratumOf = () => '' }: Population<Item>): Item[] {
  return inTurn(
    [...Map.groupBy(items, groupOf)].map(([group, own]) =>
      inTurn([...Map.groupBy(shuffled(own, randomFor('review', group)), stratumOf).values()]),
    ),
  )
}

function inTurn<Item>(lists: Item[][]): Item[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })))
  return sort(ranked, ({ rank }) => rank).map(({ item }) => item)
}

/**
 * A review counts if it is finished, since its reviewer could otherwise choose where to stop, and if drawing again gives the
 * very items that it holds.
 */
export function sampleRatings<Item>(
  population: Population<Item>,
  reviews: Review<Item>[],
  scoreOf: (scores: Scores) => number | null,
): SampleRatings<Item> {
  const { keyOf } = population
  const order = drawOrder(population)
  const isDrawn = ({ offset, items }: Review<Item>): boolean => {
    const held = new Set(items.map(({ item }) => keyOf(item)))
    return order.slice(offset, offset + items.length).filter((item) => held.has(keyOf(item))).length === items.length
  }
  const used = reviews.filter(isFinished).filter(isDrawn)
  const byItem = Map.groupBy(
    used.flatMap(({ items }) => items),
    ({ item }) => keyOf(item),
  )
  const means = new Map(
    [...byItem].map(([key, all]) => [key, mean(all.flatMap(({ scores }) => scoreOf(scores!) ?? []))]),
  )
  return {
    scoreOf: (item) => means.get(keyOf(item)) ?? null,
    reviewers: used.map(({ reviewer }) => reviewer),
    groups: new Set(population.items.map(population.groupOf)).size,
  }
}

/** Names the finished reviews that are not among those used. */
export function unusedReviewWarnings(reviews: Review<unknown>[], used: string[] = []): string[] {
  const others = reviews.filter(isFinished).flatMap(({ reviewer }) => (used.includes(reviewer) ? [] : reviewer))
  if (others.length === 0) return []
  return [
    `No score is corrected by ${counted(others.length, 'review')} (${others.join(', ')}), whose items are not a random sample of this run. Start a new review.`,
  ]
}
