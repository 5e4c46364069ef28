import { expect, test } from 'vitest'
import { openGateway } from '../../src-main/models/gateway.ts'
import { nearestHistory } from '../../src-main/personas/history.ts'
import { buildPool } from '../../src-main/personas/pool.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'

const keywords = 'ant bee cat dog eel fox gnu hen ibis jay'.split(' ')
const request = {
  owner: 'a',
  history: [{ input: 'HISTORY', output: 'text' }],
  count: 32,
  tokens: 50,
  models: fakeModels,
}

async function poolOf(construction: 'rephrase' | 'keywords', reply = ({ seed }) => `persona ${seed}.`) {
  const server = await useFakeServer({ reply: (chat) => (chat.format ? JSON.stringify({ keywords }) : reply(chat)) })
  const outcome = await buildPool(openGateway(scratchLab()), { ...request, construction })
  const texts = outcome.status === 'ok' ? outcome.value.personas.map(({ text }) => text) : []
  return {
    outcome,
    texts,
    prompts: texts.map((text) => server.requests.find(({ seed }) => text === `persona ${seed}.`)!.text),
  }
}

test('each rephrased persona rewrites the one before, but every 15th starts from the history', async () => {
  const { texts, prompts } = await poolOf('rephrase')
  expect([...prompts.keys()].filter((index) => prompts[index].includes('HISTORY'))).toEqual([0, 15, 30])
  expect([...prompts.keys()].filter((index) => !prompts[index].includes(texts[index - 1]))).toEqual([0, 15, 30])
})

test('after the summary, each keyword persona stresses its own pair or triple', async () => {
  const { prompts } = await poolOf('keywords')
  const themes = prompts.slice(1).map((prompt) => /themes: (.*)\.$/.exec(prompt)![1])
  expect(new Set(themes).size).toBe(31)
  expect(new Set(themes.map((theme) => theme.split(', ').filter((word) => keywords.includes(word)).length))).toEqual(
    new Set([2, 3]),
  )
})

test('an empty persona is written again, and a model that writes none fails the pool', async () => {
  let replies = 0
  expect((await poolOf('keywords', ({ seed }) => (++replies === 5 ? '' : `persona ${seed}.`))).texts).toHaveLength(32)
  expect((await poolOf('rephrase', () => '')).outcome).toMatchObject({ status: 'failed', cause: 'empty-reply' })
})

test('the history entries nearest the query are chosen, in their own order', async () => {
  await useFakeServer()
  const gateway = openGateway(scratchLab())
  const history = ['apple pie', 'train times', 'apple tart recipe', 'tax forms'].map((input) => ({ input, output: '' }))
  const [near] = await gateway.embed({
    owner: 'a',
    purpose: 'embedding',
    model: fakeModels.embedder,
    texts: ['apple tart recipe'],
  })
  expect(await nearestHistory(gateway, { owner: 'a', embedder: fakeModels.embedder, history, near, count: 2 })).toEqual(
    [history[0], history[2]],
  )
})
