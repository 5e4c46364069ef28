import { expect, test } from 'vitest'
import { isOverflow, Refusal } from '../../src-main/models/http.ts'
import { openai } from '../../src-main/models/providers/openai.ts'
import { modelsStatus } from '../../src-main/models/status.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask } from './calls.ts'

test.each([
  [400, 'the input length exceeds the context length', true],
  [400, 'request (5000 tokens) exceeds the available context size (4096 tokens)', true],
  [400, 'The prompt (length 5000) is longer than the maximum model length of 4096', true],
  [400, 'prompt is too long', true],
  [500, 'input (600 tokens) is too large to process', true],
  [429, 'queue too long', false],
  [408, 'the prompt took too long', false],
  [413, '<h1>413 Request Entity Too Large</h1>', false],
  [400, 'Request Header Or Cookie Too Large', false],
  [500, 'Context size has been exceeded.', false],
  [503, 'input queue exceeds its limit', false],
])('status %i with "%s" blames the length of the input: %s', (status, reason, expected) => {
  expect(isOverflow(new Refusal(status, reason))).toBe(expected)
})

test.each([
  ['eos', 'stop'],
  ['tool_calls', 'stop'],
  [null, 'stop'],
  ['length', 'length'],
  ['content_filter', 'length'],
  ['repetition', 'repetition'],
])('an OpenAI-compatible reply that finishes with %s is kept, as %s', async (reason, finish) => {
  const { url } = await useFakeServer({ reply: () => ({ text: 'Fine.', finish: reason }) })
  const model = await openai.open({ url }, fakeModels.generator)
  const reply = await model.generate({ ...ask('Hi'), contextTokens: 4096 }).send({ url })
  expect(reply).toMatchObject({ text: 'Fine.', finish })
})

test('the status names each kind of server, for the window to offer', async () => {
  await useFakeServer()
  expect((await modelsStatus(scratchLab())).providers).toEqual(
    expect.arrayContaining([
      { name: 'ollama', title: 'Ollama' },
      { name: 'openai', title: expect.stringContaining('OpenAI-compatible') },
    ]),
  )
})
