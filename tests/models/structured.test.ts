import { expect, test } from 'vitest'
import { z } from 'zod'
import { openGateway } from '../../src-main/models/gateway.ts'
import { formatOf } from '../../src-main/models/structured.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask } from './calls.ts'

const rating = z.object({ score: z.number().min(1).max(5) })

test('a cut or out-of-range reply is asked again differently, and a rerun takes the same path from the store', async () => {
  const replies = [{ text: '{"sco', finish: 'length' as const }, '{"score": 9}', '{"score": 4}']
  const server = await useFakeServer({ reply: () => replies.shift() })
  const lab = scratchLab()
  const seen: string[] = []
  const call = ask('Rate it', { temperature: 0, onReply: ({ text }) => seen.push(text) })
  expect(await openGateway(lab).structured(call, rating)).toEqual({ status: 'ok', value: { score: 4 } })
  expect(await openGateway(lab).structured(call, rating)).toEqual({ status: 'ok', value: { score: 4 } })
  expect(new Set(server.requests.map(({ seed }) => seed)).size).toBe(3)
  expect(server.requests.map(({ temperature, maxTokens }) => [temperature, maxTokens])).toEqual([
    [0, 50],
    [0.5, 100],
    [0.5, 100],
  ])
  expect(seen).toHaveLength(6)
})

test('three invalid replies are a failure that names the field', async () => {
  const server = await useFakeServer({ reply: () => '{"score": "high"}' })
  const outcome = await openGateway(scratchLab()).structured(ask('Rate it'), rating)
  expect(outcome).toMatchObject({ cause: 'invalid-output', detail: expect.stringContaining('score') })
  expect(server.requests).toHaveLength(3)
})

test('a thinking model never gets a schema on the chat route, where its parser can drop it', async () => {
  const server = await useFakeServer({ capabilities: ['thinking'] })
  const roles = ['system', 'user', 'assistant', 'user'] as const
  const messages = roles.map((role, index) => ({ role, content: `text ${index}` }))
  await openGateway(scratchLab()).structured(ask('', { messages }), rating)
  expect(server.requests[0]).toMatchObject({
    path: '/api/generate',
    body: { think: false, system: 'text 0', prompt: 'user: text 1\n\nassistant: text 2\n\nuser: text 3' },
  })
})

test('what crashes Ollama’s runner is left out of the schema that it gets', () => {
  const schema = z.object({
    pattern: z.string().regex(/\d+/).max(5000),
    word: z.string().max(20),
    count: z.int().min(0),
  })
  expect(formatOf(schema)).toEqual({
    type: 'object',
    properties: {
      pattern: { type: 'string' },
      word: { type: 'string', maxLength: 20 },
      count: { type: 'integer', minimum: 0 },
    },
    required: ['pattern', 'word', 'count'],
    additionalProperties: false,
  })
})
