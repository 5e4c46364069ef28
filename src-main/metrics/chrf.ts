// chrF (Popović, 2015) of one response, as sacreBLEU's defaults give it: nrefs:1|case:mixed|eff:yes|nc:6|nw:0|space:no.
import { cached } from '../foundation/cache.ts'
import type { TextMetric } from './types.ts'

const orders = 6
const betaSquared = 4
// What Python's str.split() drops, which includes four control characters.
// oxlint-disable-next-line no-control-regex
const whitespace = /[\p{White_Space}\x1c-\x1f]/gu
const codePoints = 0x110000

export const chrF: TextMetric = {
  name: 'chrF',
  title: 'chrF',
  format: 'decimal',
  role: 'secondary',
  unit: '0 to 100',
  range: [0, 100],
  explanation:
    "chrF is the overlap of character n-grams with the reference, as sacreBLEU's sentence score, from 0 to 100.",
  score: ({ response, reference }) => scorerOf(reference)(response),
}

/** The reference's n-grams form a trie, so a response's n-gram is followed only for as long as it matches. */
const scorerOf = cached(32, (reference: string): ((response: string) => number) => {
  const wanted = charactersOf(reference)
  const children = new Map<number, number>()
  const counts = [0]
  for (let start = 0; start < wanted.length; start++) {
    for (let at = start, node = 0; at < Math.min(start + orders, wanted.length); at++) {
      const edge = node * codePoints + wanted[at]
      if (!children.has(edge)) children.set(edge, counts.push(0) - 1)
      node = children.get(edge)!
      counts[node]++
    }
  }

  return (response) => {
    const given = charactersOf(response)
    const left = counts.slice()
    const matches = Array<number>(orders).fill(0)
    for (let start = 0; start < given.length; start++) {
      for (let order = 0, node: number | undefined = 0; order < orders && start + order < given.length; order++) {
        node = children.get(node * codePoints + given[start + order])
        if (node === undefined) break
        if (left[node]-- > 0) matches[order]++
      }
    }
    if (matches[0] === 0) return 0
    // Only the orders that both texts are long enough for count.
    const used = Math.min(orders, given.length, wanted.length)
    const meanShareOf = ({ length }: number[]): number =>
      matches.slice(0, used).reduce((total, count, order) => total + count / (length - order), 0) / used
    const [precision, recall] = [meanShareOf(given), meanShareOf(wanted)]
    return (100 * (1 + betaSquared) * precision * recall) / (betaSquared * precision + recall)
  }
})

function charactersOf(text: string): number[] {
  return Array.from(text.replace(whitespace, ''), (character) => character.codePointAt(0)!)
}
