import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { dot } from '../../src-main/foundation/vectors.ts'
import { chunksOf } from '../../src-main/models/chunks.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { bagOfWords } from '../support/fake-replies.ts'
import { scratchLab } from '../support/scratch.ts'
import { embedding } from './calls.ts'

test('each text is embedded once per owner, in batches shared by simultaneous callers', async () => {
  const server = await useFakeServer()
  const gateway = openGateway(scratchLab())
  const texts = Array.from({ length: 40 }, (_, index) => `text number ${index}`)
  const singly = await Promise.all([...texts, texts[0]].map((text) => gateway.embed(embedding([text]))))
  expect(server.requests.map(({ texts }) => texts.length)).toEqual([32, 8])
  for (const [index, text] of texts.entries()) expect(dot(singly[index][0], bagOfWords(text, 64))).toBeCloseTo(1, 5)

  expect(await gateway.embed(embedding([texts[5], 'new', 'new']))).toMatchObject({ 0: singly[5][0], length: 3 })
  await gateway.embed(embedding([texts[5]], { owner: 'bo' }))
  expect(server.requests.slice(2).map(({ texts }) => texts)).toEqual([['new'], [texts[5]]])
})

test('the end of a long text counts as much as its beginning', async () => {
  await useFakeServer({ contextTokens: 64 })
  const texts = ['apple '.repeat(200) + 'zebra '.repeat(200), 'apple', 'zebra']
  const [long, apple, zebra] = await openGateway(scratchLab()).embed(embedding(texts))
  expect(dot(apple, zebra)).toBe(0)
  expect(dot(long, apple)).toBeCloseTo(Math.SQRT1_2, 1)
  expect(dot(long, zebra)).toBeCloseTo(Math.SQRT1_2, 1)
})

test('a text that the server finds too long is split further, and a blank one gets a unit vector', async () => {
  const server = await useFakeServer({ contextTokens: 512 })
  const gateway = openGateway(scratchLab())
  await gateway.describe('fake-embedder')
  server.settings.contextTokens = 20
  const vectors = await gateway.embed(embedding(['short', 'apple '.repeat(50), ' ']))
  expect(dot(vectors[1], bagOfWords('apple', 64))).toBeCloseTo(1, 5)
  expect(dot(vectors[2], vectors[2])).toBeCloseTo(1, 5)
  expect(server.requests.flatMap(({ texts }) => texts)).not.toContain('')
})

test('chunks keep every character in order, and none is cut in half', () => {
  const bare = (text: string) => text.replace(/\s/g, '')
  const text = fc.array(fc.constantFrom('word', ' ', '\n', '語', '😀', 'x'), {
    minLength: 1,
    maxLength: 300,
    size: 'max',
  })
  const property = fc.property(text, fc.integer({ min: 1, max: 40 }), (parts, tokens) => {
    const whole = `x${parts.join('')}`
    const chunks = chunksOf(whole, tokens)
    expect(bare(chunks.join(''))).toBe(bare(whole))
    expect(chunks.every((chunk) => chunk !== '' && chunk.isWellFormed())).toBe(true)
  })
  fc.assert(property, { seed: 1 })
})
