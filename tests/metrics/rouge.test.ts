import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  brokenByCompatibleTokenizer,
  erasedByCompatibleTokenizer,
  rouge,
  rougeScorer,
  tokenize,
} from '../../src-main/metrics/rouge/rouge.ts'
import { tokenizerFor } from '../../src-main/metrics/rouge/tokenizer-choice.ts'
import { sharedPath, withoutShared } from '../support/shared.ts'

const compatible = { stem: true, tokenizer: 'compatible' } as const
const unicode = { stem: true, tokenizer: 'unicode' } as const
const vectors = () => JSON.parse(readFileSync(sharedPath('data', 'rouge-vectors.json'), 'utf8'))

test.skipIf(withoutShared)('scores equal those of rouge_score on every reference pair', () => {
  const { pairs } = vectors()
  expect(pairs).toHaveLength(31)
  for (const pair of pairs) {
    expect(rouge(pair.reference, pair.prediction, compatible)).toEqual(pair.stem)
    expect(rouge(pair.reference, pair.prediction, { ...compatible, stem: false })).toEqual(pair.nostem)
  }
})

test.skipIf(withoutShared)('stems equal those of NLTK on every reference word', () => {
  const { stems } = vectors()
  const words = Object.keys(stems)
  expect(words).toHaveLength(1649)
  expect(tokenize(words.join(' '), compatible)).toEqual(Object.values(stems))
})

function textbookSubsequence(a: string[], b: string[]) {
  let row = Array.from({ length: b.length + 1 }, () => 0)
  for (const token of a) {
    const next = [0]
    b.forEach((other, j) => next.push(token === other ? row[j] + 1 : Math.max(row[j + 1], next[j])))
    row = next
  }
  return row[b.length]
}

test('the bit-parallel subsequence equals dynamic programming across word boundaries', async () => {
  const words = fc.array(fc.constantFrom(...'abcdef'), { minLength: 1, maxLength: 140, size: 'max' })
  const agrees = fc.property(words, words, (a, b) => {
    expect(rouge(a.join(' '), b.join(' '), compatible).rougeL.r).toBe(textbookSubsequence(a, b) / a.length)
  })
  await fc.assert(agrees, { seed: 1, numRuns: 200 })
})

test('a prepared reference scores each prediction afresh', () => {
  const score = rougeScorer('one two three four', compatible)
  expect(['four one', 'one one two', ''].map((text) => score(text).rouge1.r)).toEqual([0.5, 0.5, 0])
})

test('words that name properties of objects are ordinary words', () => {
  expect(tokenize('constructor __proto__ valueOf', compatible)).toEqual(['constructor', 'proto', 'valueof'])
})

test('the tokenizers agree on ASCII and on typeset English', async () => {
  const agree = (text: string) => {
    expect(tokenize(text, unicode)).toEqual(tokenize(text, compatible))
  }
  await fc.assert(fc.property(fc.string({ size: 'medium' }), agree), { seed: 1 })
  agree('Don’t pay $3.50 — “state-of-the-art” Widgets™ cost 1,000 in the U.S. ❤️ 2 m²')
})

test.each(['今天天气很好', 'مرحبا بالعالم', 'Привет, мир', 'नमस्ते दुनिया', 'สวัสดีชาวโลก'])(
  'only the Unicode tokenizer scores %s against itself',
  (text) => {
    expect(rouge(text, text, unicode).rougeL.f).toBe(1)
    expect(rouge(text, text, compatible).rougeL.f).toBe(0)
    expect(erasedByCompatibleTokenizer(text)).toBe(true)
  },
)

test('the Unicode tokenizer splits unspaced scripts, and reads both encodings of an accent alike', () => {
  expect(tokenize('我喜欢running', unicode)).toEqual(['我', '喜欢', 'run'])
  expect(tokenize('Cafe\u0301s caf\u00e9s', unicode)).toEqual(['cafés', 'cafés'])
})

test('accents, digits and empty text do not count as erased', () => {
  for (const text of ['A naïve café in Zürich', '12 + 30', '']) expect(erasedByCompatibleTokenizer(text)).toBe(false)
})

test('words that break at an accent count as lost, and typeset English has none', () => {
  const [reference, other] = ['Die Größe der Tür wäre schön', 'Viele Grüße für Ihre Mühe']
  expect(rouge(reference, other, compatible).rougeL.f).toBeCloseTo(1 / 3)
  expect(rouge(reference, other, unicode).rougeL.f).toBe(0)
  expect(brokenByCompatibleTokenizer(reference)).toBe(true)
  for (const text of ['Don’t pay £3 — “ever”', '', `café ${'word '.repeat(20)}`])
    expect(brokenByCompatibleTokenizer(text)).toBe(false)
})

test('auto takes the Unicode tokenizer for an accented language, but not for the odd café', () => {
  const french = ['Je serai là demain.', 'Merci pour le rapport.', 'La réunion est annulée.']
  const english = ['See you at the café.', 'Thanks for the report.', 'The meeting is off.', 'Back on Monday.']
  expect(tokenizerFor(french, 'auto', 'mail')).toMatchObject({ tokenizer: 'unicode', forAccents: true })
  expect(tokenizerFor(['Привет, мир'], 'auto', 'mail')).toMatchObject({ tokenizer: 'unicode', forAccents: false })
  expect(tokenizerFor(english.slice(1), 'auto', 'mail')).toEqual({ tokenizer: 'compatible', forAccents: false })
  expect(tokenizerFor(english, 'auto', 'mail')).toMatchObject({
    tokenizer: 'compatible',
    warning: expect.stringContaining('breaks words at accents, here in 1 of 4'),
  })
  expect(tokenizerFor(french, 'compatible', 'mail')).toMatchObject({
    tokenizer: 'compatible',
    warning: expect.stringContaining('2 of 3'),
  })
})
