// A small run of each sort, in which all that can go wrong does, for checking data tables.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Lab } from '../../src-main/store/lab.ts'
import { generatedBank, liveSpec, runSpec, writeJson } from './experiments.ts'
import { fakeModels, type FakeChat, type FakeSettings } from './fake-server.ts'
import { lastReply, likeModels, likeServer, likeSpec, stepOf } from './likebench.ts'

/** Each trips some reader of CSV. */
export const awkwardTexts = [
  '=SUM(A1:A9) red',
  '- a list\n- of "quoted", river things\r\n',
  "'tis a hill",
  'NA',
  '007',
  '\ttabbed 茶 🍵 road\rhouse',
  `long ${'stone tree '.repeat(500)}`,
]

/** Personas 7 and 8 always say the same, persona 9 has no response, and the naive one fails on the first query. */
export function troubledBank() {
  const bank = generatedBank({ users: 3, personas: 10, queries: 3 })
  for (const [index, query] of bank.pools[0].queries.entries()) {
    Object.assign(query.responses, awkwardTexts, { 8: query.responses[7], 9: null })
    if (index === 0) query.naive = null
  }
  bank.users[0].id = '007'
  bank.users[1].id = 'NA'
  return bank
}

const inTurn = (chat: FakeChat, share: number) => (chat.text.length + chat.seed) % share === 0

export const troubledServer: Partial<FakeSettings> = {
  models: [...likeServer.models, ...Object.values(fakeModels)],
  reply(chat) {
    const step = stepOf(chat)
    if (chat.model === fakeModels.generator) return chat.text.includes('FAILS') ? ' ' : undefined
    if (step === 'scoring') return lastReply(chat).length % 5 === 0 ? 'No JSON.' : undefined
    if (step === 'recall' && chat.model === 'second-model') return 'No JSON.'
    return chat.model === 'second-model' && inTurn(chat, 4) ? ' ' : undefined
  },
}

/** The fake server must have `troubledServer`'s settings. */
export async function storeTroubledRuns(lab: Lab) {
  const history = (user: string) =>
    ['rain', 'soup'].map((topic) => ({ user, input: `On ${topic}.`, output: `${user} likes ${topic}.` }))
  const rows = ['ada', 'bo'].flatMap((user) => [
    ...history(user),
    { user, input: 'On chess.', output: `${user} likes chess, and rain.` },
    { user, input: user === 'bo' ? 'This FAILS.' : 'On tea.', output: `${user} likes tea.` },
  ])
  const pairs = [1, 2, 1].map((label, at) => ({ input: 'Help.', output_1: awkwardTexts[at], output_2: 'Well.', label }))
  const metric = path.join(lab.folder, 'metric.mjs')
  writeFileSync(metric, "export default { name: 'reds', score: ({ response }) => response.match(/red/g).length }")
  const specs = {
    bank: {
      kind: 'duels',
      data: { bank: writeJson(lab.folder, 'bank.json', troubledBank()) },
      methods: ['naive', 'random', 'knockout', { name: 'knockout', label: 'again' }, 'oracle'],
      metrics: ['chrF', { module: metric }],
      rounds: 8,
      seeds: [1, 2],
      sweep: { feedback: { flip: [0, 0.3] } },
    },
    live: liveSpec({
      data: { file: writeJson(lab.folder, 'writers.json', rows), queries: 2 },
      methods: ['naive', 'knockout', 'persona-agent'],
      personas: { count: 4 },
      feedback: { judge: 'model' },
      judging: 'probabilities',
      models: { ...fakeModels, evaluator: fakeModels.judge },
    }),
    likebench: likeSpec({
      assistants: ['first-model', 'second-model'],
      models: likeModels,
      seeds: [1, 2],
      metrics: [{ name: 'complete', question: 'Is it whole?', poor: 'No.', fair: 'Partly.', excellent: 'Yes.' }],
    }),
    judges: {
      kind: 'judges',
      judges: [fakeModels.judge],
      data: [{ file: writeJson(lab.folder, 'pairs.json', pairs) }],
    },
  }
  const runs = {}
  for (const [name, spec] of Object.entries(specs)) runs[name] = await runSpec(lab, spec)
  return runs as Record<keyof typeof specs, Awaited<ReturnType<typeof runSpec>>>
}
