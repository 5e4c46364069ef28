import { expect, test } from 'vitest'
import { rouge } from '../../src-main/metrics/rouge/rouge.ts'
import { duelReason } from '../../src-main/experiments/duels/inspector/reasons.ts'
import { duelRows, generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels, type FakeChat } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

/** It knows ROUGE-L, and yet says B in every single order. */
function biasedRouge({ text }: FakeChat) {
  const [, reference, a, b] = /Reference:\n(.*)\n\nResponse A:\n(.*)\n\nResponse B:\n(.*)/.exec(text)!
  const [x, y] = [a, b].map((response) => rouge(reference, response, { stem: true, tokenizer: 'compatible' }).rougeL.f)
  const odds = Math.exp(x - y - 3)
  return { A: odds / (1 + odds), B: 1 / (1 + odds) }
}

test('pooled over both orders, a judge that always says B finds what the exact judge finds, and says why', async () => {
  const server = await useFakeServer({ tokens: biasedRouge, reply: () => 'It is closer.' })
  const lab = scratchLab()
  const bank = writeJson(scratchFolder(), 'bank.json', generatedBank({ users: 2, queries: 2 }))
  const spec = { kind: 'duels', data: { bank }, methods: ['knockout'], rounds: 8, judgeCheckPairs: 0 }
  const exact = await runSpec(lab, spec)
  const byModel = { judging: 'probabilities', feedback: { judge: 'model' }, models: { judge: fakeModels.judge } }
  const run = await runSpec(lab, { ...spec, ...byModel })
  const scores = (id: string) => duelRows(lab.db, id).answers.map((answer) => answer.rouge_l)
  expect(scores(run.id)).toEqual(scores(exact.id))
  expect(server.requests).toHaveLength(2 * 2 * 8 * 2)

  const duels = lab.db.prepare('SELECT verdict, chance FROM duels JOIN run_trials USING (trial_id) WHERE run_id = ?')
  for (const { verdict, chance } of duels.all(run.id))
    expect(verdict).toBe(Math.abs(chance - 0.5) < 1e-6 ? 'tie' : chance > 0.5 ? 'champion' : 'challenger')
  const { user, query, round } = duelRows(lab.db, run.id).duels.find(({ verdict }) => verdict === 'challenger')!
  expect(await duelReason(lab, run, { user, query: query + 1 }, round + 1)).toBe('It is closer.')
  expect(server.requests.at(-1)!.messages[1].content).toBe('B')
})
