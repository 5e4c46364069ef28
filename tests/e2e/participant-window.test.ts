import type { JSHandle } from 'playwright-core'
import { expect, test } from 'vitest'
import { electronEnvironment, openInElectron } from '../support/electron.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder } from '../support/scratch.ts'
import { withoutShared } from '../support/shared.ts'
import { passphrase, smallDesign, startEngine } from '../support/studies.ts'

/** Closes every window and asks for its developer tools, and then describes those that can be seen. */
const windowsAfterTryingToLeave = (electron: JSHandle) =>
  electron.evaluate(async ({ BrowserWindow, Menu }) => {
    const visible = () => BrowserWindow.getAllWindows().filter((window) => window.isVisible())
    for (const window of visible()) window.webContents.openDevTools()
    const asked = BrowserWindow.getAllWindows().map(
      (window) => new Promise((done) => window.once('close', done).close()),
    )
    await Promise.all(asked)
    return visible().map((window) => ({
      page: new URL(window.webContents.getURL()).hash,
      kiosk: window.isKiosk(),
      devTools: window.webContents.devToolsWebContents !== null,
      menu: Menu.getApplicationMenu(),
    }))
  })

test.skipIf(withoutShared)(
  'in the desktop app, a killed engine or app brings back the same pair, and only the passphrase ends the mode',
  async () => {
    await useFakeServer({ reply: () => `Reply ${Math.random()}` })
    const folder = scratchFolder()
    const { call, lab } = startEngine(folder)
    const { id } = await call('studies.create', { name: 'Tastes', design: smallDesign(), passphrase })
    await lab.close()

    const env = await electronEnvironment()
    const first = await openInElectron(folder, env)
    await first.page.evaluate((hash) => void (location.hash = hash), `/studies/${id}`)
    await first.page.getByLabel('Passphrase').fill(passphrase)
    await first.page.keyboard.press('Enter')
    let [participant] = await Promise.all([
      first.app.waitForEvent('window', { timeout: 120_000 }),
      first.page.getByRole('button', { name: 'Start a participant' }).click(),
    ])
    const click = (name: string) => participant.getByRole('button', { name }).click({ timeout: 120_000 })
    async function replies() {
      await participant.getByRole('button', { name: 'Tie', disabled: false }).waitFor({ timeout: 120_000 })
      return participant.locator('.pair-reply p').allTextContents()
    }
    await click('I agree to take part')
    const before = await replies()
    const code = await participant.locator('.people-code').textContent()
    async function expectRecovery() {
      await participant.getByRole('heading', { name: 'Please call the researcher' }).waitFor({ timeout: 120_000 })
      await participant.getByLabel('Passphrase').fill(passphrase, { timeout: 120_000 })
      expect(await participant.locator('main .people-code').textContent()).toBe(code)
      await click('Unlock')
      expect(await replies()).toEqual(before)
    }

    const locked = [{ page: '#/participant', kiosk: true, devTools: false, menu: null }]
    expect(await windowsAfterTryingToLeave(first.electron)).toEqual(locked)
    process.kill(first.enginePid(), 'SIGKILL')
    await expectRecovery()

    first.app.process().kill('SIGKILL')
    await first.helpersEnded
    const { app, electron } = await openInElectron(folder, env)
    const showing = (route: string) => app.windows().find((window) => window.url().endsWith(route))!
    await expect.poll(() => showing('#/participant'), { timeout: 120_000 }).toBeDefined()
    participant = showing('#/participant')
    await expectRecovery()
    expect(await windowsAfterTryingToLeave(electron)).toEqual(locked)

    await click('Researcher')
    await participant.getByLabel('Passphrase').fill('only a guess')
    await click('Leave')
    await participant.getByText('That passphrase is wrong').waitFor()
    await participant.getByLabel('Passphrase').fill(passphrase)
    await Promise.all([
      participant.waitForEvent('close'),
      participant.evaluate(() => document.querySelector<HTMLFormElement>('dialog form')!.requestSubmit()),
    ])
    const page = showing('#/runs')
    await page.evaluate((hash) => void (location.hash = hash), `/studies/${id}`)
    await page.getByRole('button', { name: 'Resume' }).waitFor()
  },
)
