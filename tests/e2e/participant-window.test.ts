import { expect, test } from 'vitest'
import { openInElectron } from '../support/electron.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder } from '../support/scratch.ts'
import { withoutShared } from '../support/shared.ts'
import { passphrase, smallDesign, startEngine } from '../support/studies.ts'

test.skipIf(withoutShared)(
  'in the desktop app, a killed engine brings back the same pair, and only the passphrase ends the mode',
  async () => {
    await useFakeServer({ reply: () => `Reply ${Math.random()}` })
    const folder = scratchFolder()
    const { call, lab } = startEngine(folder)
    const { id } = await call('studies.create', { name: 'Tastes', design: smallDesign(), passphrase })
    await lab.close()

    const { app, page, enginePid } = await openInElectron(folder)
    await page.evaluate((hash) => void (location.hash = hash), `/studies/${id}`)
    await page.getByLabel('Passphrase').fill(passphrase)
    await page.keyboard.press('Enter')
    const [participant] = await Promise.all([
      app.waitForEvent('window', { timeout: 120_000 }),
      page.getByRole('button', { name: 'Start a participant' }).click(),
    ])
    participant.setDefaultTimeout(120_000)
    const click = (name: string) => participant.getByRole('button', { name }).click()
    async function replies() {
      await participant.getByRole('button', { name: 'Tie', disabled: false }).waitFor()
      return participant.locator('.pair-reply p').allTextContents()
    }
    await click('I agree to take part')
    const before = await replies()

    const killed = enginePid()
    process.kill(killed, 'SIGKILL')
    await click('The left one is better')
    await participant.getByLabel('Passphrase').fill(passphrase)
    await click('Unlock')
    expect(await replies()).toEqual(before)

    await click('Researcher')
    await participant.getByLabel('Passphrase').fill('only a guess')
    await click('Leave')
    await participant.getByText('That passphrase is wrong').waitFor()
    await participant.getByLabel('Passphrase').fill(passphrase)
    await Promise.all([
      participant.waitForEvent('close'),
      participant.evaluate(() => document.querySelector<HTMLFormElement>('dialog form')!.requestSubmit()),
    ])
    await page.getByRole('button', { name: 'Resume' }).waitFor()
  },
)
