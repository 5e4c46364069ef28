import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { openInBrowser } from '../support/browser.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { browserStorage } from '../support/page.ts'
import { scratchFolder } from '../support/scratch.ts'
import { filesHolding, marker, passphrase } from '../support/studies.ts'

const patiently = { timeout: 60_000 }
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true })
const click = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click()

async function fill(page: Page, fields: Record<string, string>) {
  for (const [label, text] of Object.entries(fields)) await field(page, label).fill(text)
}

/** By the label of each invalid field, the error that a screen reader is given with it. */
const errorsOn = (page: Page) =>
  page
    .locator('[aria-invalid=true]')
    .evaluateAll((controls: HTMLInputElement[]) =>
      Object.fromEntries(
        controls.map((control) => [
          control.labels![0].textContent,
          document.getElementById(control.getAttribute('aria-describedby')!.split(' ')[0])!.textContent,
        ]),
      ),
    )

async function open(settings?: Parameters<typeof useFakeServer>[0]) {
  await useFakeServer(settings)
  const lab = scratchFolder()
  const app = await openInBrowser(lab)
  onTestFinished(app.close)
  return { ...app, lab }
}

test('a design survives a reload, has its errors at its fields, and keeps what another window saved', async () => {
  const { page, goto, call, check, openTab, problems } = await open()
  await goto('/studies/new')
  expect(await page.getByLabel('Judging by').inputValue()).toBe('probabilities')
  await page.getByLabel('softVerdicts').and(page.locator('[type=checkbox]')).waitFor({ state: 'attached' })
  await click(page, 'Remove id-tap')
  await click(page, 'Add condition')
  await page.getByRole('menuitem', { name: 'scout' }).click()
  await page.getByText('Options', { exact: true }).click()
  await fill(page, { generations: '-1' })
  await fill(page, { Name: 'Tastes', 'Rounds per prompt': '31', 'Question 2': '', Passphrase: passphrase })
  expect(await browserStorage(page)).not.toContain(passphrase)
  await page.reload()
  await fill(page, { Passphrase: passphrase, 'Repeat it': passphrase })
  await click(page, 'Create study')
  await expect
    .poll(() => errorsOn(page), patiently)
    .toEqual({
      generations: 'Give 1 or more.',
      'Rounds per prompt': 'Give 30 or less.',
      'Consent text': 'Write the consent text.',
      'Question 2': 'Write the question, or remove it.',
    })
  // The first error is among a condition's options, which open for it.
  expect(await page.locator('details[open] [aria-invalid=true]:focus').inputValue()).toBe('-1')
  await check('study-invalid')

  await page.locator(':focus').fill('')
  await fill(page, {
    'Rounds per prompt': '2',
    'Consent text': 'Agreed.',
    'Question 2': 'Why?',
    Generator: fakeModels.embedder,
  })
  expect(await errorsOn(page)).toEqual({})
  await field(page, 'Seed').pressSequentially('1e')
  await click(page, 'Create study')
  expect(await errorsOn(page)).toEqual({ Seed: 'Give a number.' })
  await field(page, 'Seed').press('Backspace')
  await click(page, 'Create study')
  await expect.poll(() => errorsOn(page), patiently).toEqual({ Generator: expect.stringContaining('only embeds text') })
  await fill(page, { Generator: fakeModels.generator })
  await click(page, 'Create study')
  await page.getByRole('link', { name: 'Design' }).click()

  const [{ id: study }] = await call('studies.list')
  const other = await openTab(`/studies/${study}/design`)
  await fill(other, { 'Consent text': 'Typed in the older tab.', 'Model judge': fakeModels.judge })
  await fill(page, { 'Rounds per prompt': '3', Embedder: fakeModels.embedder })
  await click(page, 'Save')
  await page.getByText('Saved as version 1.').waitFor()
  await other.reload()
  await other.getByText('saved in another window').waitFor()
  await click(other, 'Save')
  await other.getByText('Saved as version 1.').waitFor()
  expect(await call('studies.get', { study })).toMatchObject({
    name: 'Tastes',
    versions: [{ design: { rounds: 3, consent: 'Typed in the older tab.', models: fakeModels } }],
  })
  expect(problems).toEqual([])
})

test('personal text survives a reload outside the browser’s storage, and the card marks what it quotes', async () => {
  const quotation = `I keep bees and ${marker}`
  const { page, goto, check, openTab, problems, lab } = await open({
    reply: ({ text, format, seed }) =>
      format
        ? undefined
        : text.includes('Describe this person')
          ? `This person says “${quotation}”. Number ${seed}.`
          : `Reply ${seed}`,
  })
  async function typeAndReload(label: string, text: string) {
    await Promise.all([page.waitForResponse('**/personal.saveDraft'), fill(page, { [label]: text })])
    await page.reload()
    await expect.poll(() => field(page, label).inputValue(), patiently).toBe(text)
    expect(await browserStorage(page)).not.toContain(marker)
    expect(filesHolding(lab, marker)).toEqual([])
  }
  await goto('/personal')
  await fill(page, { Generator: fakeModels.embedder, Personas: '3' })
  await typeAndReload('Your writing', `${quotation}.`)
  await fill(page, { Passphrase: passphrase, 'Repeat it': passphrase })
  await click(page, 'Start from my writing')
  await expect.poll(() => errorsOn(page), patiently).toEqual({ Generator: expect.stringContaining('only embeds text') })
  await fill(page, { Generator: '' })
  await click(page, 'Start from my writing')
  await typeAndReload('Request', `Where is ${marker}?`)
  await click(page, 'Ask')
  await page.getByRole('button', { name: 'The left one is better', disabled: false }).click()
  await page.getByText('Choice 2 of 4').waitFor()
  await click(page, 'Enough, show the best')
  await page.getByText('built from your writing, and quotes it in the marked passages').waitFor()
  expect(await page.locator('mark').allTextContents()).toEqual([quotation])
  expect(await field(page, 'Request').inputValue()).toBe('')

  await click(page, 'Create Ollama model')
  await page.getByText('with this persona').waitFor()
  await click(page, 'More')
  await page.getByRole('menuitem', { name: 'Change models' }).click()
  await fill(page, { Generator: fakeModels.judge })
  await click(page, 'Change models')
  await page.getByText('with another persona or generator').waitFor()
  await check('personal-quoted')
  const newPassphrase = 'another horse entirely'
  await click(page, 'More')
  await page.getByRole('menuitem', { name: 'Change passphrase' }).click()
  await fill(page, { 'Current passphrase': 'a guess', 'New passphrase': newPassphrase, 'Repeat it': newPassphrase })
  await click(page, 'Change passphrase')
  await expect
    .poll(() => errorsOn(page), patiently)
    .toEqual({ 'Current passphrase': expect.stringContaining('is wrong') })
  await check('personal-passphrase')
  await fill(page, { 'Current passphrase': passphrase })
  await click(page, 'Change passphrase')
  await page.getByText('The passphrase is changed.').waitFor()

  await click(await openTab('/personal'), 'Lock')
  await page.getByRole('heading', { name: 'Your data is locked' }).waitFor()
  expect(await page.locator('body').innerText()).not.toContain(marker)
  expect(problems).toEqual([])
})
