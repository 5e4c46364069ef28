import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { judgeRoutes } from '../../src-main/experiments/judges/routes.ts'
import { loadSets } from '../../src-main/experiments/judges/items.ts'
import { judgesSummary } from '../../src-main/experiments/judges/report.ts'
import { judgesSpec } from '../../src-main/experiments/judges/spec.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { cliJson } from '../support/cli.ts'
import { runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels, type FakeChat } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const { judge, generator: other } = fakeModels
const pair = (output_1: string, output_2: string, label: number) => ({ input: 'Help.', output_1, output_2, label })
const pairs = [
  pair('GOOD', 'poor one', 1),
  pair('poor two', 'GOOD', 2),
  pair('GOOD!', 'poor', 2),
  pair('one', 'two', 1),
]
const specOf = (file: string, changes = {}) => ({ kind: 'judges', judges: [judge], data: [{ file }], ...changes })
const itemsOf = async (file: string) => (await loadSets(judgesSpec.parse(specOf(file))))[0].items

/** Its odds for A are 16 times higher because of the position, and 3 times higher or lower where one text is GOOD. */
function biased({ text }: FakeChat) {
  const odds = 16 * (text.includes('A:\nGOOD') ? 3 : text.includes('B:\nGOOD') ? 1 / 3 : 1)
  return { A: odds / (1 + odds), B: 1 / (1 + odds) }
}

test('both orders cancel a position bias, a tie counts half, and the same command asks nothing again', async () => {
  await useFakeServer({ tokens: (chat) => (chat.model === judge ? biased(chat) : { Well: 1 }) })
  const file = writeJson(scratchFolder(), 'pairs.json', pairs)
  const command = ['judges', file, '--judge', judge, '--judge', other, '--lab', scratchFolder()]
  const result = await cliJson(command)
  expect(result.judges).toMatchObject([
    {
      model: judge,
      sets: [
        {
          file: 'pairs.json',
          items: 4,
          failed: 0,
          accuracy: { mean: 2.5 / 4, n: 4 },
          spearman: null,
          positionBias: { mean: 1 },
          lengthBias: { mean: 1 / 3, n: 3 },
          confidence: expect.closeTo((3 * 0.75 + 0.5) / 4, 6),
          calibrationError: expect.closeTo((3 * 0.75 - 2) / 4, 6),
        },
      ],
    },
    { model: other, sets: [{ items: 4, failed: 4, accuracy: null }] },
  ])
  expect(result.warnings).toContainEqual(expect.stringContaining(`${other} failed on 4 of 4 items`))
  expect(await cliJson(command)).toMatchObject({ run: result.run, modelCalls: { live: 0 }, judges: result.judges })
})

test('a row opens the items that it counts, and a reason changes no figure', async () => {
  const server = await useFakeServer({ tokens: biased, reply: () => 'It is good.' })
  const lab = scratchLab()
  const run = await runSpec(lab, specOf(writeJson(scratchFolder(), 'pairs.json', pairs)))
  const before = judgesSummary(lab.db, run)
  const dispatch = dispatcher(judgeRoutes(lab))
  const set = { run: run.id, judge, file: 0 }
  expect(await dispatch('judges.items', { ...set, outcome: 'wrong' }, 'researcher')).toMatchObject({
    value: { counts: { right: 2, wrong: 1, tie: 1 }, items: [{ item: 2 }] },
  })
  expect(server.requests).toHaveLength(8)
  expect(await dispatch('judges.reason', { ...set, item: 1, side: 1 }, 'researcher')).toMatchObject({
    value: 'It is good.',
  })
  expect(server.requests.at(-1)!.messages[1]).toEqual({ role: 'assistant', content: 'B' })
  expect(judgesSummary(lab.db, run)).toEqual(before)
})

test('dialogues are ranked by expected score against the mean of the ratings that are numbers', async () => {
  // The likeliest digit is 3 for all.
  await useFakeServer({ tokens: ({ text }) => ({ 3: 0.6, 5: Number(/warmth (\d)/.exec(text)![1]) / 10 }) })
  const ratings = [[0, 1], [2, 'N/A (no opinion)'], [4], [3, 3]]
  const rows = ratings.map((Likeable, at) => ({ context: `User: warmth ${at + 1}`, annotations: { Likeable } }))
  const lab = scratchLab()
  const run = await runSpec(lab, specOf(writeJson(scratchFolder(), 'dialogues.json', rows)))
  expect(judgesSummary(lab.db, run).judges[0].sets[0]).toMatchObject({
    accuracy: null,
    spearman: expect.closeTo(0.8, 9),
  })
})

test('a judge with one taste of its own gets exactly half of the mirrored pairs', async () => {
  const lengthOf = (text: string) => /Assistant: (.*)\n\n.*$/.exec(text)![1].length
  await useFakeServer({
    tokens: ({ text }) => (text.endsWith('Yes or No.') ? { Yes: 1 } : { 1: 0.5, 5: lengthOf(text) / 1000 }),
  })
  const lab = scratchLab()
  const run = await runSpec(lab, specOf(resourcePath('likebench', 'mirrored-pairs.jsonl')))
  expect(judgesSummary(lab.db, run).judges[0].sets[0]).toMatchObject({
    accuracy: { mean: 0.5, n: 56 },
    naDue: { mean: 0 },
  })
})

test('an interrupted run goes on where it was, and takes only the items asked for', async () => {
  const server = await useFakeServer({ tokens: biased })
  const lab = scratchLab()
  const spec = specOf(writeJson(scratchFolder(), 'pairs.json', pairs), { items: 3 })
  server.inject('stop', { after: 4 })
  expect((await runSpec(lab, spec)).status).toBe('paused')
  await server.heal()
  const run = await runSpec(lab, spec)
  expect(run).toMatchObject({ status: 'finished', liveCalls: 6 })
  expect(judgesSummary(lab.db, run).judges[0].sets[0].accuracy).toMatchObject({ mean: 2 / 3, n: 3 })
})

test('a table as a spreadsheet saves it gives the items of the JSON file', async () => {
  const file = path.join(scratchFolder(), 'pairs.csv')
  const rows = pairs.map((row) => `${Object.values(row).join(';')};NA`)
  writeFileSync(file, ['\uFEFFMy pairs', '', 'Input;Output 1;OUTPUT2;Label;Reference', ...rows, ';;;;'].join('\r\n'))
  expect(await itemsOf(file)).toEqual(await itemsOf(writeJson(scratchFolder(), 'pairs.json', pairs)))
})

test.each([
  [[pairs[0], { ...pairs[1], label: 0 }], /item 2: label: Give 1 or 2/],
  [[{ ...pairs[0], metric: 'humor' }], /A row with a metric needs a profile/],
  [[{ ...pairs[0], metric: 'humour', profile: 'Dry.' }], /Did you mean "humor"/],
  [[{ context: 'Hi', annotations: { Likeable: ['N/A'] } }], /at least one rating/],
])('a file with a bad row is refused with its place and cause', async (rows, message) => {
  await expect(itemsOf(writeJson(scratchFolder(), 'bad.json', rows))).rejects.toThrow(message)
})
