import { LRUCache } from 'lru-cache'
import { wordsOf } from '../../foundation/words.ts'
import { porterStem } from './porter.ts'

/** `compatible` is rouge_score's, which keeps a–z and 0–9 only. `unicode` keeps every script. */
export type Tokenizer = 'compatible' | 'unicode'

export interface RougeOptions {
  stem: boolean
  tokenizer: Tokenizer
}

/** Precision, recall and F1. */
export interface Overlap {
  p: number
  r: number
  f: number
}

export interface RougeScores {
  rouge1: Overlap
  rougeL: Overlap
}

export function rouge(reference: string, prediction: string, options: RougeOptions): RougeScores {
  return rougeScorer(reference, options)(prediction)
}

/** Prepares the reference once, to score many predictions. */
export function rougeScorer(reference: string, options: RougeOptions): (prediction: string) => RougeScores {
  const score = tokenScorer(tokenize(reference, options))
  return (prediction) => score(tokenize(prediction, options))
}

/** The same, for texts that are already tokens. */
export function tokenScorer(tokens: string[]): (predicted: string[]) => RougeScores {
  const occurrences = occurrencesOf(tokens)
  return (predicted) => {
    const matches = predicted.map((token) => occurrences.get(token)).filter((match) => match !== undefined)
    return {
      rouge1: overlap(clippedCount(matches), predicted.length, tokens.length),
      rougeL: overlap(commonSubsequence(matches, tokens.length), predicted.length, tokens.length),
    }
  }
}

export function tokenize(text: string, { stem, tokenizer }: RougeOptions): string[] {
  const tokens = tokenizer === 'compatible' ? (text.toLowerCase().match(/[a-z0-9]+/g) ?? []) : wordsOf(text)
  return stem ? tokens.map(stemOf) : tokens
}

/** Whether rouge_score's tokenizer would drop a third or more of the text's letters. */
export function erasedByCompatibleTokenizer(text: string): boolean {
  const letters = text.match(/\p{L}/gu)?.length ?? 0
  const kept = text.match(/[a-zA-Z]/g)?.length ?? 0
  return letters > 0 && 3 * (letters - kept) >= letters
}

/**
 * Whether that tokenizer would break one word in twenty or more at an accent. Such a word is lost, and its pieces match
 * those of other words: "Größe" and "Grüße" are both "gr" and "e".
 */
export function brokenByCompatibleTokenizer(text: string): boolean {
  const words = wordsOf(text)
  const broken = words.filter((word) => /[^a-z0-9]/.test(word)).length
  return broken > 0 && 20 * broken >= words.length
}

const stems = new LRUCache<string, string>({
  max: 200_000,
  memoMethod: (token) => (/^[a-z0-9]+$/.test(token) ? porterStem(token) : token),
})

function stemOf(token: string): string {
  return token.length < 4 ? token : (stems.get(token) ?? stems.memo(token))
}

/** Where one token stands in the reference, one bit per position. */
interface Occurrences {
  count: number
  bits: Uint32Array
}

function occurrencesOf(tokens: string[]): Map<string, Occurrences> {
  const byToken = new Map<string, Occurrences>()
  tokens.forEach((token, position) => {
    const found = byToken.get(token) ?? { count: 0, bits: new Uint32Array(Math.ceil(tokens.length / 32)) }
    found.count++
    found.bits[position >>> 5] |= 1 << (position & 31)
    byToken.set(token, found)
  })
  return byToken
}

function clippedCount(matches: Occurrences[]): number {
  const uses = new Map<Occurrences, number>()
  for (const match of matches) uses.set(match, Math.min(match.count, (uses.get(match) ?? 0) + 1))
  return [...uses.values()].reduce((sum, count) => sum + count, 0)
}

// Crochemore et al. (2001): V ← (V + (V & M)) | (V & ~M) per token; the zeros of V count the subsequence.
function commonSubsequence(matches: Occurrences[], referenceLength: number): number {
  const row = new Uint32Array(Math.ceil(referenceLength / 32)).fill(0xffffffff)
  for (const { bits } of matches) {
    let carry = 0
    for (let word = 0; word < row.length; word++) {
      const sum = row[word] + ((row[word] & bits[word]) >>> 0) + carry
      carry = sum > 0xffffffff ? 1 : 0
      row[word] = sum | (row[word] & ~bits[word])
    }
  }
  let zeros = 0
  for (const word of row) for (let rest = ~word; rest !== 0; rest &= rest - 1) zeros++
  return zeros
}

function overlap(shared: number, predictionLength: number, referenceLength: number): Overlap {
  if (shared === 0) return { p: 0, r: 0, f: 0 }
  const p = shared / predictionLength
  const r = shared / referenceLength
  return { p, r, f: (2 * p * r) / (p + r) }
}
