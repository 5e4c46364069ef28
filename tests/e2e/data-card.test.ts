import { expect, onTestFinished, test } from 'vitest'
import { fileWith, fixture, workbook } from '../datasets/files.ts'
import { openInBrowser } from '../support/browser.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder } from '../support/scratch.ts'

test('the data card shows how a file is read, and settles its columns, encoding, sheet and place', async () => {
  await useFakeServer()
  const { page, goto, check, problems, close } = await openInBrowser(scratchFolder())
  onTestFinished(close)
  const see = (text: string | RegExp) => page.getByText(text).first().waitFor()
  const choose = (field: string, label: string) => page.getByLabel(field, { exact: true }).selectOption({ label })
  async function useFile(path: string) {
    await page.getByRole('button', { name: 'Clear', exact: true }).click()
    await pick('Choose file…', path)
  }
  async function pick(button: string, path: string) {
    await page.getByRole('button', { name: button }).click()
    await page.getByRole('dialog').getByRole('textbox').fill(path)
    await page.keyboard.press('Enter')
  }
  await goto('/new')

  await useFile(fixture('cases/response-and-reference.csv'))
  await see('both "response" and "reference" could be the output')
  await see('It could be “response” or “reference”.')
  await check('data-ambiguous')
  await choose('Output column', 'reference')
  await see('output from “reference”. Not used: “response”.')
  await page.getByRole('table', { name: 'Preview' }).getByText('Printer is dead again.').waitFor()
  expect(await page.locator('pre').textContent()).toMatch(/columns:\s+output: reference/)
  await check('data-settled')
  await choose('Input column', 'reference')
  await see('has two roles')
  await choose('Input column', 'Automatic')
  await see('2 users, 4 queries')

  await useFile(fixture('cases/windows-1252.csv'))
  await see('is not UTF-8 text')
  await choose('Encoding', 'Windows, Western')
  await see('Read as CSV with semicolons')

  const rows = (user: string) => [
    ['user', 'input', 'output'],
    [user, 'One?', 'First'],
    [user, 'Two?', 'Second'],
  ]
  await useFile(fileWith(await workbook({ Pilot: rows('ana'), Main: rows('ben') }), 'replies.xlsx'))
  await see('has a table on each of the sheets')
  await choose('Sheet', 'Main')
  await page.getByRole('table', { name: 'Preview' }).getByText('ben').waitFor()

  await useFile(fixture('cases/unquoted-commas.csv'))
  await see(/^8 rows skipped: more cells/)
  await see(/^table: 8 rows skipped: more cells/)
  await check('data-skipped')

  await pick('Open spec…', fileWith({ kind: 'duels', data: { file: 'moved.csv', name: 'mail' } }, 'spec.json'))
  await see('moved.csv does not exist')
  await check('data-missing')
  await pick('Choose again…', fixture('cases/workbook.xlsx'))
  await see('Read as Excel workbook')
  expect(await page.getByLabel('Name in reports').inputValue()).toBe('mail')
  expect(problems).toEqual([])
})
