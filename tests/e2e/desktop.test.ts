import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { JSHandle, Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { electronEnvironment, openInElectron } from '../support/electron.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { heldRun } from '../support/held-run.ts'
import { audit } from '../support/page.ts'
import { scratchFolder } from '../support/scratch.ts'
import { withoutShared } from '../support/shared.ts'

const patiently = { timeout: 60_000 }

const call = (page: Page, name: string, input = {}) =>
  page.evaluate(([name, input]) => window.personaLab.call(name, input), [name, input])

const chooseInMenu = (electron: JSHandle, id: string) =>
  electron.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id)

const windowsOf = (electron: JSHandle) =>
  electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .filter((window) => window.isVisible())
      .map((window) => new URL(window.webContents.getURL()).hash),
  )

async function dropFile(page: Page, selector: string, file: string) {
  const { x, y } = (await page.locator(selector).boundingBox())!
  const devtools = await page.context().newCDPSession(page)
  const data = { items: [], files: [file], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await devtools.send('Input.dispatchDragEvent', { type, x: x + 10, y: y + 10, data })
}

function isAlive(pid: number) {
  return existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
}

test.skipIf(withoutShared)(
  'the main path: a sample, a launch, its live curves, a drill-down and an export',
  async () => {
    await useFakeServer()
    const lab = scratchFolder()
    const { electron, page, problems } = await openInElectron(lab)
    const press = (name: string | RegExp) => page.getByRole('button', { name }).first().click()
    await page.getByText('No runs yet').waitFor()
    await chooseInMenu(electron, 'Home')
    await press('Open sample')
    await page.locator('.figure svg').first().waitFor()

    await chooseInMenu(electron, 'Home')
    await press('Try the sample bank')
    await press('Remove sample-bank.json')
    await dropFile(page, '.experiment-drop', resourcePath('samples', 'sample-bank.json'))
    await page.getByText('No model calls').waitFor()
    await page.getByLabel('naive', { exact: true }).uncheck()
    await page.getByLabel('Users', { exact: true }).fill('3')
    await page.getByLabel('Rounds per query').fill('4')
    await press('Start run')
    await page.getByRole('heading', { name: 'Sample bank' }).waitFor()
    await page.getByText('Finished', { exact: true }).waitFor()
    await page.locator('.figure svg').first().getByText('scout').first().waitFor()
    problems.push(...(await audit(page, 'electron-run')))

    const file = path.join(lab, 'figure.svg')
    await electron.evaluate(
      ({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ canceled: false, filePath })),
      file,
    )
    await press(/^Export Score by/)
    await page.getByRole('menuitem', { name: 'Save as SVG' }).click()
    await expect
      .poll(() => existsSync(file) && readFileSync(file, 'utf8'), patiently)
      .toMatch(/^<svg.*id-tap.*<\/svg>$/s)

    await page.getByRole('application').first().focus()
    for (const key of ['ArrowRight', 'Enter']) await page.keyboard.press(key)
    await page.locator('a.duel-excerpt').first().click()
    await page.getByRole('group', { name: 'Challenger response' }).waitFor()
    expect(problems).toEqual([])
  },
)

test.skipIf(withoutShared)('files are opened and saved through dialogs, and a cancelled one does nothing', async () => {
  await useFakeServer()
  const folder = scratchFolder()
  const { electron, page, problems } = await openInElectron(scratchFolder())
  // Native dialogs cannot be driven, so these note what they are asked, and give the answers in turn.
  const [exported, bytes] = [path.join(folder, 'my copy é.plrun'), path.join(folder, 'bytes.bin')]
  await electron.evaluate(
    ({ dialog }, answers) => {
      globalThis.asked = []
      const answer = (options) => answers[globalThis.asked.push(options) - 1]
      dialog.showOpenDialog = async (_, options) => ({ filePaths: [answer(options) ?? []].flat() })
      dialog.showSaveDialog = async (_, options) => {
        const filePath = answer(options) ?? ''
        return { canceled: filePath === '', filePath }
      }
    },
    [null, resourcePath('samples', 'likebench.plrun'), exported, null, bytes, path.join(bytes, 'below a file')],
  )
  const asked = () => electron.evaluate(() => globalThis.asked)
  await page.getByText('No runs yet').waitFor()
  await chooseInMenu(electron, 'Import Run…')
  await expect
    .poll(asked, patiently)
    .toMatchObject([{ properties: ['openFile'], filters: [{ extensions: ['plrun'] }, { extensions: ['*'] }] }])
  await chooseInMenu(electron, 'Import Run…')
  await page
    .getByRole('button', { name: /^Actions for/ })
    .first()
    .click()
  await page.getByRole('menuitem', { name: 'Export run…' }).click()
  await page.getByText(`Exported to ${exported}`).waitFor()
  expect((await asked())[2].defaultPath).toMatch(/^[\w-]+\.plrun$/)
  expect((await call(page, 'runs.list')).value).toMatchObject([{ kind: 'likebench' }])

  const save = () => page.evaluate(() => window.personaLab.saveFile('../bytes.bin', Uint8Array.of(0, 255, 10)))
  expect(await save()).toBe(false)
  expect(readdirSync(folder)).toEqual([path.basename(exported)])
  expect(await save()).toBe(true)
  expect((await asked())[4]).toEqual({ defaultPath: 'bytes.bin' })
  await expect(save()).rejects.toThrow('cannot be written')
  expect([...readFileSync(bytes)]).toEqual([0, 255, 10])
  expect(problems).toEqual([])
})

test.skipIf(withoutShared)('a run survives a crash of the engine and the closing of the window', async () => {
  const lab = scratchFolder()
  const { spec, server, held, release } = await heldRun(lab)
  const { electron, page, problems, closed, enginePid } = await openInElectron(lab)
  const blocksSleep = () =>
    electron.evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id)))
  expect(await blocksSleep()).toBe(false)
  await call(page, 'runs.start', { spec })
  await held
  await expect.poll(blocksSleep, patiently).toBe(true)
  const answered = server.requests.filter(({ kind }) => kind === 'generate').slice(0, 3)
  await page.getByRole('link', { name: 'Held run', exact: true }).click()
  // The first user's curve is there while the second is still waiting for the model.
  await page.locator('.figure svg').first().getByText('knockout').first().waitFor()

  process.kill(enginePid(), 'SIGKILL')
  await page.getByText('The engine stopped unexpectedly (SIGKILL) and was restarted.').waitFor()
  await page.getByRole('button', { name: 'Resume' }).click()
  await page.getByText('Running', { exact: true }).waitFor()

  // Native dialogs cannot be driven, so this one answers "Keep Running" and then "Pause and Close".
  await electron.evaluate(({ dialog, BrowserWindow }) => {
    globalThis.asked = []
    dialog.showMessageBox = async (_, { message }) => ({ response: globalThis.asked.push(message) - 1 })
    BrowserWindow.getAllWindows()[0].close()
  })
  await expect
    .poll(() => electron.evaluate(() => globalThis.asked), patiently)
    .toEqual(['“Held run” has not finished.'])
  expect((await call(page, 'runs.list')).value).toMatchObject([{ status: 'running' }])
  expect(problems).toEqual([])
  const engine = enginePid()
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
  expect(await closed).toEqual([0, null])
  expect(isAlive(engine)).toBe(false)

  release()
  const file = path.join(lab, 'spec.json')
  writeFileSync(file, JSON.stringify(spec))
  const resumed = await cliJson(['run', file, '--lab', lab])
  const repeats = answered.map(
    ({ text, seed }) => server.requests.filter((each) => each.text === text && each.seed === seed).length,
  )
  expect(repeats).toEqual([1, 1, 1])
  const uninterrupted = await cliJson(['run', file, '--lab', scratchFolder()])
  const scores = ({ methods }) => methods.map(({ rougeL, byRound }) => ({ rougeL, byRound }))
  expect(scores(resumed)).toEqual(scores(uninterrupted))
})

test.skipIf(withoutShared)('a second start raises the open window, and the next one opens as it was left', async () => {
  const lab = scratchFolder()
  const env = await electronEnvironment()
  const first = await openInElectron(lab, env)
  await first.page.getByText('No runs yet').waitFor()
  expect(await cliJson(['--lab', lab], env)).toEqual({ lab })
  expect(await windowsOf(first.electron)).toHaveLength(1)

  const bounds = { x: 40, y: 30, width: 1111, height: 700 }
  await chooseInMenu(first.electron, 'dark')
  await first.electron.evaluate(
    ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0].setBounds(bounds),
    bounds,
  )
  await first.electron.evaluate(({ app }) => app.quit())
  await first.closed
  const { electron } = await openInElectron(lab, env)
  expect(await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())).toEqual(bounds)
  expect(await electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark')
})

test.skipIf(withoutShared)('the page has no Node and no network, and a participant’s has no way out', async () => {
  const server = await useFakeServer()
  const { app, electron, page } = await openInElectron(scratchFolder())
  await page.getByText('No runs yet').waitFor()
  expect(await page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined'])
  await expect(page.evaluate((url) => fetch(`${url}/api/version`, { mode: 'no-cors' }), server.url)).rejects.toThrow(
    'Failed to fetch',
  )
  expect(await page.evaluate((url) => window.open(url), server.url)).toBeNull()

  const opened = app.waitForEvent('window')
  await page.evaluate(() => window.personaLab.admitParticipant())
  const participant = await opened
  await participant.waitForLoadState()
  expect(await call(participant, 'runs.list')).toMatchObject({ fault: { kind: 'forbidden' } })
  await expect(participant.evaluate(() => window.personaLab.pickSavePath('x'))).rejects.toThrow('A participant cannot')
  await electron.evaluate(({ app }) => app.quit())
  expect(await electron.evaluate(({ Menu }) => Menu.getApplicationMenu())).toBeNull()
  expect(await windowsOf(electron)).toEqual(['#/participant'])

  // No study has been handed over, so any passphrase will do.
  await Promise.all([
    participant.waitForEvent('close'),
    // The window may close before it has answered.
    call(participant, 'participant.leave', { passphrase: 'any passphrase' }).catch(() => undefined),
  ])
  await expect.poll(() => windowsOf(electron), patiently).toEqual(['#/runs'])
  await chooseInMenu(electron, 'New Experiment')
  await page.getByRole('heading', { name: 'New experiment' }).waitFor()
})

test.skipIf(withoutShared)('the app and its engine end when the command that opened them is killed', async () => {
  await useFakeServer()
  const lab = scratchFolder()
  const { child } = startCli(['--lab', lab], { ...(await electronEnvironment()), PERSONA_LAB_BACKEND: 'wasm' })
  const processes = () => spawnSync('pgrep', ['-af', lab], { encoding: 'utf8' }).stdout
  await expect.poll(processes, patiently).toContain('engine.process')
  child.kill('SIGKILL')
  await expect.poll(processes, patiently).toBe('')
})
