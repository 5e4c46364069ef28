import OpenAI from 'openai'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { clientOf, user } from '../assistant/fixture.ts'
import { engineOn } from '../studies/fixture.ts'
import { startTestOllama, type TestOllama } from '../support/ollama.ts'
import { scratchFolder } from '../support/scratch.ts'
import { ask, filesHolding, marker, passphrase } from '../support/studies.ts'

let ollama: TestOllama
beforeAll(async () => void (ollama = await startTestOllama()))
afterAll(() => ollama.stop())

test('OpenAI’s client holds a streamed conversation, which leaves its words in no file', async () => {
  const folder = scratchFolder()
  const { call } = engineOn(folder)
  const models = { generator: tinyModels.generator, embedder: tinyModels.embedder }
  const settings = { method: 'knockout', personas: { count: 2 }, replyTokens: 4, lookAhead: false }
  await call('personal.create', { passphrase, models, ...settings })
  await call('assistant.configure', { changes: { isOn: true, keepsRequests: true } })
  const client = await clientOf(call)
  const greedy = { model: 'personal', temperature: 0, max_tokens: 12 }
  async function stream(messages: OpenAI.ChatCompletionMessageParam[]) {
    const pieces: string[] = []
    const { choices, usage } = await client.chat.completions
      .stream({ ...greedy, messages, stream_options: { include_usage: true } })
      .on('content', (piece) => pieces.push(piece))
      .finalChatCompletion()
    expect(pieces.length).toBeGreaterThan(1)
    return { text: choices[0].message.content!, promptTokens: usage!.prompt_tokens }
  }

  const opening = [
    { role: 'system' as const, content: `The pupil is ${marker}.` },
    user('What is the capital of France?'),
  ]
  const plain = await stream(opening)
  expect(plain.text).toContain('Paris')
  await ask(call, 'What is rain?', 1)
  const first = await stream(opening)
  expect(first.promptTokens).toBeGreaterThan(plain.promptTokens + 30)
  const second = await stream([...opening, { role: 'assistant', content: first.text }, user(`Tell ${marker} more.`)])
  expect(second.promptTokens).toBeGreaterThan(first.promptTokens + 10)

  const schema = { type: 'object', properties: { a: { enum: [1] } }, required: ['a'] }
  const asJson = {
    ...greedy,
    max_tokens: 40,
    response_format: { type: 'json_schema', json_schema: { name: 'a', schema } },
  } as const
  const { choices } = await client.chat.completions.create({ ...asJson, messages: [user('Write JSON.')] })
  expect(JSON.parse(choices[0].message.content!)).toMatchObject({ a: 1 })

  const tooLong = [user('a.b,c!'.repeat(1000))]
  await expect(stream(tooLong)).rejects.toMatchObject({ status: 400, code: 'context_length_exceeded' })
  await expect(client.withOptions({ apiKey: 'wrong' }).models.list()).rejects.toThrow(OpenAI.AuthenticationError)
  await vi.waitFor(async () => expect(JSON.stringify(await call('assistant.taste'))).toContain(marker))
  expect(filesHolding(folder, marker)).toEqual([])
})
