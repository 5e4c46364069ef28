import { expect, onTestFinished, test } from 'vitest'
import { metricNames } from '../../src-main/experiments/likebench/cohort/types.ts'
import { openInBrowser } from '../support/browser.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { likeServer, likeSpec, scoring, stepOf } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

test('a person rates LikeBench turns blind, and then sees how far the judge agrees', async () => {
  await useFakeServer({ ...likeServer, reply: (chat) => (stepOf(chat) === 'scoring' ? scoring(() => 4) : undefined) })
  const lab = scratchLab()
  await runSpec(lab, likeSpec({ name: 'Small talk', sessions: 2, memory: false }))
  const { page, goto, check, close, problems } = await openInBrowser(lab.folder)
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
  expect(problems).toEqual([])
})
