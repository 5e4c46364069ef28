import { expect, onTestFinished, test } from 'vitest'
import { openInBrowser } from '../support/browser.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { readTableFile } from '../support/table-files.ts'

test('a judge is measured from the form, its items export and open from its row, and it gives a reason as text', async () => {
  await useFakeServer({ models: Object.values(fakeModels), reply: () => '<b>Because</b> it fits.' })
  const app = await openInBrowser(scratchFolder())
  onTestFinished(app.close)
  const { page } = app
  await page.getByRole('link', { name: 'Judges' }).click()
  await page.getByLabel(fakeModels.judge).check()
  expect(await page.getByLabel(fakeModels.embedder).count()).toBe(0)
  await page.getByLabel('Items of each file').fill('5')
  await app.check('judges-form')
  await page.getByRole('button', { name: 'Measure' }).click()
  await page.getByText('Finished: 5 of 5 judged').waitFor()
  await app.check('judges-results')

  const file = `${scratchFolder()}/items.parquet`
  await page.getByRole('button', { name: 'Export table…' }).click()
  await page.getByText('One row for each labelled item').waitFor()
  await page.getByLabel('Format').selectOption('Parquet')
  await app.check('export-table')
  await page.getByRole('button', { name: 'Export', exact: true }).click()
  expect(await page.getByLabel('Path').inputValue()).toMatch(/-items\.parquet$/)
  await page.getByLabel('Path').fill(file)
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await page.getByText('Exported 5 rows').waitFor()
  expect((await readTableFile(file))[4]).toMatchObject({
    item: 5,
    metric: 'Conversation length fit',
    input: expect.any(String),
    profile: expect.any(String),
  })

  await page.getByRole('group', { name: 'Agreement with the labels' }).getByRole('button').last().click()
  await page.getByText('5. Conversation length fit').waitFor()
  expect(await page.getByText('Labelled better').count()).toBe(5)
  await page.getByRole('button', { name: 'Ask the judge why' }).first().click()
  await page.getByText('<b>Because</b> it fits.').waitFor()
  await app.check('judges-items')
  expect(app.problems).toEqual([])
})
