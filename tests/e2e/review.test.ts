import { expect, onTestFinished, test } from 'vitest'
import { metricNames } from '../../src-main/experiments/likebench/cohort/types.ts'
import { openInBrowser } from '../support/browser.ts'
import { generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { likeServer, likeSpec, scoring, stepOf } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

test('a person rates turns and pairs blind, sees the judge corrected, and has another judge score the run', async () => {
  await useFakeServer({ ...likeServer, reply: (chat) => (stepOf(chat) === 'scoring' ? scoring(() => 4) : undefined) })
  const lab = scratchLab()
  const pairs = await runSpec(lab, {
    kind: 'duels',
    name: 'Headlines',
    data: { bank: writeJson(lab.folder, 'bank.json', generatedBank()) },
    methods: ['naive', 'knockout'],
    rounds: 2,
    models: { evaluator: 'judge-model' },
    judgeCheckPairs: 0,
  })
  const turns = await runSpec(lab, likeSpec({ name: 'Small talk', sessions: 2, memory: false }))
  const { page, goto, call, check, close, problems } = await openInBrowser(lab.folder)
  onTestFinished(close)
  await goto('/reviews')
  await page.getByLabel('Turns to rate').fill('0')
  await page.getByRole('button', { name: 'Start a review' }).click()
  await page.locator('.field', { hasText: 'Turns to rate' }).getByText('Give 1 or more.').waitFor()
  await check('review-start')
  await page.getByLabel('Turns to rate').fill('2')
  await page.getByRole('button', { name: 'Start a review' }).click()
  for (const [index, score] of ['4', '2'].entries()) {
    await page.getByRole('heading', { name: `Turn ${index + 1} of 2` }).waitFor()
    expect(await page.locator('main').textContent()).not.toContain('first-model')
    for (const name of Object.values(metricNames))
      await page.getByRole('radiogroup', { name }).getByLabel(score).check()
    if (index === 0) await check('review-turn')
    // The ratings that are saved below are those that outlasted this.
    await page.reload()
    await page.getByRole('button', { name: 'Save and go on' }).click()
  }
  await page.getByRole('button', { name: 'Show results' }).click()
  const overall = await page.getByRole('row', { name: /All metrics/ }).innerText()
  expect(overall.split(/\s+/).slice(2, 6)).toEqual(['2', '14', '50.0%', '50.0%'])
  await page.getByRole('button', { name: 'Humor fit' }).click()
  // The wider disagreement comes first.
  await page
    .getByRole('article')
    .first()
    .getByText(/^Humor fit: 2 by reviewer .*, 4 by the judge$/)
    .waitFor()
  await check('review-agreement')

  // The judge gave every turn 4, so it gets no weight beside the person's 4 and 2.
  await goto(`/runs/${turns.id}`)
  await page.getByRole('columnheader', { name: 'People alone' }).waitFor()
  expect(await page.getByRole('row', { name: /^first-model 4\.00.* 3\.00.* 3\.00/ }).count()).toBe(1)
  await check('review-corrected')

  await page.getByRole('button', { name: 'Actions for Small talk' }).click()
  await page.getByRole('menuitem', { name: 'Score with another judge' }).click()
  await page.getByRole('combobox', { name: 'Judge', exact: true }).fill('second-model')
  await page.getByRole('button', { name: 'Start run' }).click()
  await page.getByText(/scored again.*scores given by second-model\. Finished/).waitFor()

  await goto('/reviews')
  await page.getByLabel('Run', { exact: true }).selectOption({ label: 'Headlines' })
  await page.getByLabel('Pairs to rate').fill('4')
  await page.getByRole('button', { name: 'Start a review' }).click()
  for (const position of [1, 2, 3, 4]) {
    await page.getByRole('heading', { name: `Pair ${position} of 4` }).waitFor()
    expect(await page.locator('main').textContent()).not.toMatch(/knockout|naive|Skip/)
    if (position === 1) await check('review-pair')
    await page.getByRole('button', { name: 'Tie' }).click()
  }
  await page.getByRole('button', { name: 'Show results' }).click()
  await page.getByRole('row', { name: /^knockout .* 50\.0%.* 50\.0%/ }).waitFor()
  await check('review-pairs')
  const { tables } = await call('results.report', { run: pairs.id })
  expect(tables.find(({ id }) => id === 'corrected').rows[0].cells).toMatchObject({
    corrected: { mean: 0.5 },
    ratings: 4,
  })
  expect(problems).toEqual([])
})
