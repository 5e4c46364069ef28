import { range } from 'd3'
import { expect, onTestFinished, test } from 'vitest'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import { openInBrowser } from '../support/browser.ts'
import { liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { likeServer, likeSpec, stepOf } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'
import { screenWalk } from '../support/screen-walk.ts'

async function open() {
  const server = await useFakeServer({ models: [...likeServer.models, fakeModels.generator, fakeModels.judge] })
  const lab = scratchLab()
  const app = await openInBrowser(lab.folder)
  onTestFinished(app.close)
  return { server, lab, app, walker: screenWalk(app.page) }
}

test('each row that sets a judge against people or another judge opens what it counts', async () => {
  const { server, lab, app, walker } = await open()
  let scorings = 0
  server.settings.reply = (chat) => (stepOf(chat) === 'scoring' && ++scorings % 5 === 0 ? 'No JSON.' : undefined)
  const { id: run } = await runSpec(
    lab,
    likeSpec({
      cohort: { profiles: 3, detail: 'brief' },
      sessions: 1,
      memory: false,
      assistants: [
        'first-model',
        'second-model',
        ...['dynamic-profile', 'informed', 'contrary'].map((mode) => ({ model: 'second-model', mode })),
      ],
      models: { user: 'user-model', judge: 'first-model' },
    }),
  )
  server.settings.reply = () => undefined
  await runSpec(lab, { kind: 'likebench', rescore: run, models: { judge: 'judge-model' } })
  const { reviewer } = await app.call('reviews.start', { run, turns: 10 })
  for (const position of range(10)) {
    const scores = Object.fromEntries(metrics.map((metric) => [metric, 1 + (position % 5)]))
    await app.call('reviews.rate', { run, reviewer, position, scores })
  }
  await walker.walk(`/runs/${run}`)
  expect([...walker.faults, ...app.problems]).toEqual([])
  expect([...walker.opened]).toEqual(
    expect.arrayContaining([
      'Likability corrected by people',
      'Likability against first-model, corrected by people',
      'Self-bias of the judge',
      'With and without a dynamic profile',
      'Between the floor and the ceiling',
    ]),
  )
})

test('each row of a reviewed sweep opens what it counts, though a user is missing from one condition', async () => {
  const { lab, app, walker } = await open()
  const rows = ['ada', 'bo', 'cy'].flatMap((user) =>
    ['rain', 'soup', 'chess'].map((topic) => ({ user, input: `${user} on ${topic}.`, output: `I like ${topic}.` })),
  )
  const { id: run } = await runSpec(
    lab,
    liveSpec({
      data: { file: writeJson(lab.folder, 'writers.json', rows), queries: 1 },
      methods: ['naive', 'knockout', 'id-tap'],
      rounds: 2,
      personas: { count: 4 },
      models: { ...fakeModels, evaluator: fakeModels.judge },
      sweep: { personas: { construction: ['rephrase', 'keywords'] } },
    }),
  )
  lab.db.prepare(`DELETE FROM run_trials WHERE run_id = ? AND user = 'bo' AND condition LIKE '%rephrase%'`).run(run)
  const { reviewer } = await app.call('reviews.start', { run, turns: 8 })
  for (const position of range(8))
    await app.call('reviews.choose', { run, reviewer, position, choice: position % 3 ? 'left' : 'right' })
  await walker.walk(`/runs/${run}/report`, { tabs: false })
  expect([...walker.faults, ...app.problems]).toEqual([])
  expect([...walker.opened]).toEqual(
    expect.arrayContaining(['Win rate corrected by people', 'ROUGE-L between conditions', 'ROUGE-L by construction']),
  )
})
