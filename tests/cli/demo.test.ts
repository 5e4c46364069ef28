import { expect, test } from 'vitest'
import { demoSummary } from '../../src-main/cli/demo-summary.ts'
import { runFor } from '../../src-main/runs/registry.ts'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchLab } from '../support/scratch.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'

test('the demo prints one comparison and one whole response before and after, in 80 columns', () => {
  const { db } = scratchLab()
  const run = storeRun(db, ['naive', 'knockout', 'scout', 'oracle'], { source: 'live' })
  const answer = (rougeL: number, text: string, cutShort = 0) => ({ rougeL, text, cutShort })
  const long = `${'A whole response. '.repeat(12)}The end.`
  for (const [at, user] of ['ann', 'bob'].entries()) {
    storeUser(
      db,
      { user },
      {
        naive: [[answer(0.1, 'Plain one.'), answer(0.2, 'Plain two.')]],
        knockout: [[0.1, 0.1]],
        scout: [[answer(0.9, 'The best, but cut', 1), answer(0.5 + at / 10, long)]],
        oracle: [[1, 1]],
      },
    )
  }
  const text = demoSummary(db, run, '')
  expect(text.split('\n').filter((line) => line.length > 80)).toEqual([])
  expect(text).toMatch(/^scout +0\.7250 +0\.5750 \[.*\nknockout +0\.1000 +-0\.0500.*\nnaive +0\.1500/m)
  expect(text.replace(/\s+/g, ' ')).toContain(
    `bob asked Query 2 of bob Before: naive, ROUGE-L 0.2000 Plain two. After: scout, ROUGE-L 0.6000 ${long} Reference`,
  )
  expect(text).toContain(`report ${run.id}`)
})

test("an unnamed run on one's own file takes the file's name, and its data set keeps the released one", async () => {
  const data = { file: `${packageFolder}/resources/samples/notices.csv` }
  await useFakeServer()
  const run = await runFor(scratchLab(), { kind: 'duels', data, methods: ['naive'] })
  expect([run.name, run.manifest.data[0].name]).toEqual(['notices.csv', 'table'])
})
