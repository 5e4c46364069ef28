import { expect, onTestFinished, test } from 'vitest'
import { openInBrowser } from '../support/browser.ts'
import { liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchLab } from '../support/scratch.ts'

test('a run shows its failures, a button mends them, and deleting it can take its calls', async () => {
  const server = await useFakeServer({ reply: () => '' })
  const lab = scratchLab()
  const run = await runSpec(lab, liveSpec({ name: 'Headlines', methods: ['naive', 'knockout'] }))
  const app = await openInBrowser(lab.folder)
  onTestFinished(() => app.close())
  const { page } = app
  const button = (name) => page.getByRole('button', { name, exact: true })

  await app.goto(`/runs/${run.id}/ablations`)
  await page.getByText('8 of 8 answers failed').waitFor()
  await button('Retry failed calls').waitFor()
  await app.check('failed-run')
  server.settings.reply = () => undefined
  await button('Retry failed calls').click()
  await page.getByText('Finished, with 2 users').waitFor()
  await page.getByText('answers failed').waitFor({ state: 'detached' })
  await expect
    .poll(async () => (await app.call('runs.get', { id: run.id })).status, { timeout: 60_000 })
    .toBe('finished')
  expect(await app.call('results.outline', { run: run.id })).toMatchObject({ warnings: [] })
  await button('Retry failed calls').waitFor({ state: 'detached' })

  await button('Actions for Headlines').click()
  await page.getByRole('menuitem', { name: 'Delete…' }).click()
  await page.getByLabel('Also delete its model calls').check()
  await app.check('delete-run')
  await button('Delete run').click()
  await page.getByText(/Deleted \d+ stored calls/).waitFor()
  expect(lab.db.prepare('SELECT count(*) FROM calls').pluck().get()).toBe(0)
  expect(app.problems).toEqual([])
})
