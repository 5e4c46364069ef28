// Node has no fonts to measure, so widths are estimated, and screen and export agree.
import { sum } from 'd3'
import { printable } from './format.ts'

export const fontSize = 12

export function textWidth(text: string, size = fontSize): number {
  return (
    size *
    sum(text, (letter) =>
      /[ .,:;'()[\]|fijlrtI-]/.test(letter) ? 0.36 : letter > '\u2e7f' ? 1 : /[A-Zmw%]/.test(letter) ? 0.78 : 0.62,
    )
  )
}

/** Cut in the middle, because variants of one method differ at the end. */
export function shorten(text: string, width: number): string {
  const whole = printable(text)
  if (textWidth(whole) <= width) return whole
  const letters = [...whole]
  const cut = (kept: number): string =>
    `${letters.slice(0, Math.ceil(kept * 0.4)).join('')}…${letters.slice(letters.length - Math.floor(kept * 0.6)).join('')}`
  let kept = Math.min(letters.length, Math.ceil(width / 4))
  while (kept > 2 && textWidth(cut(kept)) > width) kept--
  return cut(kept)
}

/** Breaks between words, and within a word only if that is wider than a line. */
export function wrap(text: string, width: number, size = fontSize): string[] {
  const lines: string[] = []
  for (const word of printable(text).split(' ')) {
    const longer = `${lines.at(-1)} ${word}`
    if (lines.length > 0 && textWidth(longer, size) <= width) {
      lines[lines.length - 1] = longer
      continue
    }
    lines.push('')
    for (const letter of word) {
      if (lines.at(-1) && textWidth(lines.at(-1) + letter, size) > width) lines.push('')
      lines[lines.length - 1] += letter
    }
  }
  return lines
}

/** The nearest positions, in the same order and within the bounds, that are `gap` apart (pool adjacent violators). */
export function spread(wanted: number[], gap: number, [low, high]: [number, number]): number[] {
  const order = [...wanted.keys()].sort((a, b) => wanted[a] - wanted[b])
  const blocks: { total: number; size: number }[] = []
  for (const [rank, index] of order.entries()) {
    let block = { total: wanted[index] - rank * gap, size: 1 }
    while (blocks.length > 0 && blocks.at(-1)!.total / blocks.at(-1)!.size > block.total / block.size) {
      const previous = blocks.pop()!
      block = { total: previous.total + block.total, size: previous.size + block.size }
    }
    blocks.push(block)
  }
  const offsets = blocks.flatMap(({ total, size }) => Array<number>(size).fill(total / size))
  const last = high - (wanted.length - 1) * gap
  return wanted.map((_, index) => {
    const rank = order.indexOf(index)
    return Math.max(low, Math.min(last, offsets[rank])) + rank * gap
  })
}
