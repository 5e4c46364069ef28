import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { openStudy } from '../studies/fixture.ts'
import { openInBrowser } from '../support/browser.ts'
import { browserStorage } from '../support/page.ts'
import { filesHolding, marker, passphrase } from '../support/studies.ts'

const design = {
  conditions: ['knockout'],
  prompts: ['Explain the tides.'],
  testPrompts: ['Explain rainbows.'],
  writingQuestion: 'Your weekend',
  questions: [
    { kind: 'scale', text: 'It was good.' },
    { kind: 'text', text: 'Any remarks?' },
  ],
}

const click = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click()
const see = (page: Page, text: string) => page.getByText(text).first().waitFor()
const textOf = (page: Page) => page.locator('body').innerText()
const codeOn = async (page: Page) => (await page.locator('header .people-code').textContent())!

async function pairOn(page: Page) {
  await page.getByRole('button', { name: 'Tie', disabled: false }).waitFor()
  return page.locator('.people-request, .pair-reply p').allTextContents()
}

async function type(page: Page, label: string, text: string) {
  const isSave = (response) => response.url().endsWith('saveDraft') && response.request().postData().includes(text)
  await Promise.all([page.waitForResponse(isSave), page.getByLabel(label).fill(text)])
}

test('with two windows, a withdrawal, a restart and a reload at each stage, nothing reaches the wrong person', async () => {
  const { lab, folder, study } = await openStudy(design, { reply: ({ seed }) => `Reply ${seed}` })
  await lab.close()
  const app = await openInBrowser(folder)
  onTestFinished(app.close)
  const { page, goto, check, problems } = app

  async function enter(action: string) {
    await page.getByLabel('Passphrase').fill(passphrase)
    await click(page, action)
  }
  async function handOver(button: string) {
    await Promise.all([page.waitForEvent('load'), click(page, button)])
  }
  async function takeBack() {
    await click(page, 'Researcher')
    await Promise.all([page.waitForEvent('load'), enter('Leave')])
    await goto(`/studies/${study}`)
  }

  await goto(`/studies/${study}`)
  await enter('Unlock')
  await handOver('Start a participant')
  await click(page, 'I agree to take part')
  await type(page, 'Your weekend', `The first ${marker}`)
  const first = await codeOn(page)
  const second = await app.openTab()
  expect(await second.getByLabel('Your weekend').inputValue()).toBe(`The first ${marker}`)
  // A tab that is opened from another copies its token, which ends with the turn.
  const [copy] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open(location.href))])
  await see(copy, first)
  await click(page, 'Continue')
  const stalePair = await pairOn(second)

  // The second window hears nothing more, as when its timers are frozen.
  const thaw = Promise.withResolvers<void>()
  await second.route('**/participant.view', (route) => thaw.promise.then(() => route.continue()))
  await click(page, 'Withdraw')
  await click(page, 'Withdraw and erase')
  await see(page, 'Your data has been erased')
  await page.reload()
  await see(page, 'Your data has been erased')
  await takeBack()
  await see(copy, 'This window is no longer in use')
  expect(await textOf(copy)).not.toContain(first)
  await copy.close()

  await handOver('Start a participant')
  await see(page, 'You compare replies.')
  await page.reload()
  await click(page, 'I agree to take part')
  await type(page, 'Your weekend', `The next ${marker}`)
  await page.reload()
  expect(await page.getByLabel('Your weekend').inputValue()).toBe(`The next ${marker}`)
  const next = await codeOn(page)
  await click(page, 'Continue')
  const pair = await pairOn(page)

  expect(await pairOn(second)).toEqual(stalePair)
  await click(second, 'The left one is better')
  await see(second, 'That did not go through')
  await click(second, 'Withdraw')
  await click(second, 'Withdraw and erase')
  await see(second, 'The withdrawal did not go through')
  thaw.resolve()
  for (const step of [async () => {}, () => second.reload()]) {
    await step()
    await see(second, 'This window is no longer in use')
    expect(await textOf(second)).not.toMatch(new RegExp([first, next, 'Reply', marker].join('|')))
  }
  await page.reload()
  expect(await pairOn(page)).toEqual(pair)
  await click(page, 'The right one is better')
  await expect.poll(() => pairOn(page), { timeout: 60_000 }).not.toEqual(pair)
  const interrupted = await pairOn(page)
  expect(problems).toEqual([])

  await app.server.stop('SIGKILL')
  await see(page, 'Please call the researcher')
  expect(await page.locator('.participant-code').textContent()).toBe(next)
  const server = await app.serveAgain()
  await page.reload()
  await see(page, 'Please call the researcher')
  expect(await page.locator('.participant-code').textContent()).toBe(next)
  expect(await textOf(page)).not.toMatch(/serve|link|engine/)
  await check('participant-interrupted')
  expect(await textOf(second)).not.toMatch(new RegExp(`${first}|${next}`))
  await page.goto(`${server.url.href}&page=/studies/${study}`)
  await enter('Unlock')
  await handOver('Resume')
  expect(await pairOn(page)).toEqual(interrupted)
  await click(page, 'Tie')
  await see(page, 'Explain rainbows.')
  await page.reload()
  await pairOn(page)
  await click(page, 'Skip')

  const tooLong = `${marker} `.padEnd(5001, 'x')
  await page.getByRole('radio', { name: 'Agree', exact: true }).check()
  await type(page, 'Any remarks?', tooLong)
  await page.reload()
  await click(page, 'Finish')
  await see(page, 'This has 5,001 characters. Shorten it to 5,000.')
  expect(await page.locator('textarea[aria-invalid]:focus').inputValue()).toBe(tooLong)
  await check('participant-invalid')
  expect([await browserStorage(page), await browserStorage(second)].join()).not.toContain(marker)
  await type(page, 'Any remarks?', 'None.')
  await click(page, 'Finish')
  await see(page, 'You have finished')
  await page.reload()
  expect(await page.locator('.participant-code').textContent()).toBe(next)

  await takeBack()
  expect(await server.call('studies.get', { study })).toMatchObject({
    roster: [{ code: next, finished: true }],
    receipts: [{ code: first }],
  })
  expect(await server.call('studies.record', { study, code: next })).toMatchObject({
    writing: `The next ${marker}`,
    pairs: [{ choice: 'right' }, { choice: 'tie' }, { choice: 'skip' }],
    answers: [4, 'None.'],
  })
  expect(filesHolding(folder, marker)).toEqual([])
  // Chromium logs each request that the stopped or restarted server did not take.
  expect(problems.filter((problem) => !problem.includes('Failed to load resource'))).toEqual([])
})
