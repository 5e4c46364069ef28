import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { InputError } from '../../src-main/foundation/errors.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask, valueOf } from './calls.ts'

const question = { ...ask('Yes or No?'), labels: ['Yes', 'No'] }

describe.each(['ollama', 'openai'] as const)('over the %s protocol', (provider) => {
  async function open(settings: Parameters<typeof useFakeServer>[0]) {
    const server = await useFakeServer(settings)
    const lab = scratchLab()
    writeServerList(lab.folder, { localOllama: false, servers: [{ url: server.url, provider }] })
    return { server, lab, gateway: openGateway(lab) }
  }

  test('a label counts in any case and with any space, and is asked for once', async () => {
    const tokens = { Yes: 0.3, ' yes': 0.2, YES: 0.1, No: 0.2, Yesterday: 0.1, The: 0.1 }
    const { server, gateway } = await open({ tokens: () => tokens })
    const expected = [expect.closeTo(0.75, 9), expect.closeTo(0.25, 9)]
    expect(valueOf(await gateway.probabilities(question))).toEqual(expected)
    expect(valueOf(await gateway.probabilities(question))).toEqual(expected)
    expect(server.requests).toMatchObject([{ maxTokens: 1, body: { logprobs: true, top_logprobs: 20 } }])
  })

  test('too little on the labels is a failure, and names what the model would say', async () => {
    const { gateway } = await open({ tokens: () => ({ '<think>': 0.97, Yes: 0.03 }) })
    expect(await gateway.probabilities(question)).toMatchObject({
      cause: 'invalid-output',
      detail: expect.stringMatching(/Only 3%.*"<think>"/),
    })
  })

  test.each([
    ['ignores', { tokens: () => null }],
    [
      'refuses',
      {
        intercept: (_, body) => (body.logprobs ? { status: 400, json: { error: 'logprobs not allowed' } } : undefined),
      },
    ],
  ])('a server that %s the request gets a clear error, and nothing is stored', async (_, settings) => {
    const { lab, gateway } = await open(settings)
    const error = await gateway.probabilities(question).catch((thrown) => thrown)
    expect(error).toBeInstanceOf(InputError)
    expect(error.message).toMatch(/needs token probabilities from "fake-generator".*"judging: text"/)
    expect(lab.db.prepare('SELECT count(*) FROM calls').pluck().get()).toBe(0)
  })
})

test.each([
  ['<think>Perhaps 4.</think>\n\nIt is 5.', 'It is 5.'],
  ['Perhaps 4.\n</think>\nIt is 5.', 'It is 5.'],
  ['<think></think>It is 5.', 'It is 5.'],
  ['It is 5. <think>Or perhaps', 'It is 5.'],
  ['It is <think>4?</think>5.', 'It is 5.'],
  ['It is 5. <think>Surely.</think>', 'It is 5.'],
])('the answer of %j is %j', async (reply, answer) => {
  await useFakeServer({ reply: () => reply })
  expect(valueOf(await openGateway(scratchLab()).generate(ask('Hi'))).text).toBe(answer)
})

test('reasoning that never ends is a failure, and no answer', async () => {
  await useFakeServer({ reply: () => ({ text: '<think>Let me see', finish: 'length' }) })
  expect(await openGateway(scratchLab()).generate(ask('Hi'))).toMatchObject({ cause: 'empty-reply' })
})

test.each([
  '```json\n{"better": "B"}\n```',
  '```\n{"better": "B"}\n```',
  '<think>{"better": "A"}</think>\n```JSON\n{"better": "B"}\n```\n',
])('the verdict in %j is read at the first attempt', async (reply) => {
  const server = await useFakeServer({ reply: () => reply })
  const verdict = await openGateway(scratchLab()).structured(ask('Hi'), z.object({ better: z.enum(['A', 'B']) }))
  expect(valueOf(verdict)).toEqual({ better: 'B' })
  expect(server.requests).toHaveLength(1)
})
