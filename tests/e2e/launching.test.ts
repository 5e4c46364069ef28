import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { openInBrowser } from '../support/browser.ts'
import { startCli } from '../support/cli.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { startFakeServer } from '../support/fake-server.ts'
import { heldRun, markup } from '../support/held-run.ts'
import { scratchFolder } from '../support/scratch.ts'

async function open(lab: string) {
  const app = await openInBrowser(lab, { PERSONA_LAB_BACKEND: 'wasm' })
  onTestFinished(app.close)
  const press = (name: string) => app.page.getByRole('button', { name, exact: true }).click()
  const see = (text: string | RegExp) => app.page.getByText(text, { exact: true }).first().waitFor()
  return { ...app, press, see }
}

async function answerDialog(page: Page, text: string) {
  await page.getByRole('dialog').getByRole('textbox').fill(text)
  await page.keyboard.press('Enter')
}

test('a researcher goes from a data file to a finished run, and then manages it', async () => {
  const lab = scratchFolder()
  const { spec, held, release } = await heldRun(lab)
  const { page, press, see, check, call, goto, problems } = await open(lab)
  await goto('/')
  await see('Ollama 0.24.0')
  await check('home')

  await page.keyboard.press('Control+k')
  await page.keyboard.type('new exp')
  await check('go-to')
  await page.keyboard.press('Enter')
  await press('Choose file…')
  await answerDialog(page, path.join(lab, 'absent.csv'))
  await page.getByRole('alert').getByText('absent.csv').waitFor()
  await press('Choose file…')
  await answerDialog(page, spec.data.file)
  await page.getByRole('table', { name: 'Preview' }).getByText(`${markup} ada likes rain.`).waitFor()
  expect(await page.getByLabel('oracle').isDisabled()).toBe(true)
  await page.getByLabel('scout', { exact: true }).uncheck()
  await press('Add ablation')
  await page.getByRole('menuitem', { name: 'id-tap, warm start: off' }).click()
  // A closing menu hands the focus back, which would cut short the typing below.
  await page.getByRole('button', { name: 'Add ablation' }).and(page.locator(':focus')).waitFor()
  await page.getByLabel('Rounds per query').fill('2')
  await page.getByLabel('Seeds').pressSequentially('4, 7')
  await page.getByLabel('Personas per user').fill('4')
  await page.getByLabel('Name', { exact: true }).fill('First try')
  await see(/^\d+ calls$/)
  await check('new-duels')
  await press('Start run')

  await held
  await press('Pause')
  await see('Paused')
  const [run] = await call('runs.list')
  expect(run.spec).toMatchObject({ rounds: 2, seeds: [4, 7], personas: { count: 4 } })
  expect(run.spec.methods.map(({ label }) => label)).toEqual(['naive', 'id-tap', 'id-tap (warmStart: false)'])
  await check('run-paused')
  release()
  await press('Resume')
  await see('“First try” has finished.')

  await goto('/runs')
  const choose = async (name: string, item: string) => {
    await press(`Actions for ${name}`)
    await page.getByRole('menuitem', { name: item }).click()
  }
  await choose('First try', 'Rename')
  await answerDialog(page, markup)
  await choose(markup, 'Duplicate')
  await see(`${markup} (copy)`)
  await check('runs')
  await choose(`${markup} (copy)`, 'Cancel run')
  await press('Cancel run')
  await see('Cancelled')
  await choose(markup, 'Export run')
  await answerDialog(page, path.join(lab, 'first.plrun'))
  await see(/^Exported to/)
  await choose(`${markup} (copy)`, 'Export run')
  await answerDialog(page, `"${path.join(lab, 'first.plrun')}"`)
  await see('Replace this file?')
  await press('Go back')
  await choose(markup, 'Delete')
  await press('Delete run')
  await page.getByRole('link', { name: markup, exact: true }).waitFor({ state: 'detached' })
  await press('Import…')
  await answerDialog(page, path.join(lab, 'first.plrun'))
  await page.getByRole('heading', { name: markup }).waitFor()
  expect((await call('runs.list')).map(({ origin, status }) => `${origin} ${status}`).sort()).toEqual([
    'imported finished',
    'local cancelled',
  ])
  expect(problems).toEqual([])
})

test('the form changes a spec file’s own keys and keeps the rest, for both kinds', async () => {
  const lab = scratchFolder()
  const { spec, release } = await heldRun(lab)
  release()
  const { page, press, see, check, goto, problems } = await open(lab)
  const edited = async (written: object, edit: () => Promise<void>) => {
    writeFileSync(path.join(lab, 'in.json'), JSON.stringify(written))
    const out = path.join(lab, `${(written as { kind: string }).kind}.yaml`)
    await press('Open spec…')
    await answerDialog(page, path.join(lab, 'in.json'))
    await edit()
    await press('Save spec…')
    await answerDialog(page, out)
    await see(`Saved ${out}`)
    return parse(readFileSync(out, 'utf8'))
  }
  await goto('/new')

  const duels = {
    ...spec,
    data: { file: 'writers.csv', task: 'Write as this user.' },
    methods: ['naive', { name: 'id-tap', label: 'cold', warmStart: false }],
    feedback: { judge: 'model' },
    judgeCheckPairs: 2,
    tokenizer: 'unicode',
    sweep: { feedback: { flip: [0, 0.2] } },
  }
  const savedDuels = await edited(duels, async () => {
    await page.getByLabel('Users', { exact: true }).fill('1')
    await page.getByLabel('knockout').check()
    await press('Check the judge')
    await page.getByRole('dialog').getByRole('table').getByRole('button').click()
    await page.getByRole('heading', { name: 'Plain pair 1' }).waitFor()
    await check('judge-check')
    await page.keyboard.press('Escape')
    await page.getByLabel('Chances of a flip').fill('0, .1; 0.25')
    await check('new-sweep')
  })
  expect(savedDuels).toEqual({
    ...duels,
    data: { ...duels.data, users: 1 },
    methods: [...duels.methods, 'knockout'],
    sweep: { feedback: { flip: [0, 0.1, 0.25] } },
  })

  const assistants = [{ model: 'fake-generator', mode: 'duels', system: 'Be brief.' }]
  const likebench = { kind: 'likebench', assistants, cohort: { profiles: 2 }, maxFacts: 7, turns: 2 }
  const savedLikeBench = await edited(likebench, async () => {
    await page.getByLabel('Sessions', { exact: true }).fill('3')
    await page.getByLabel('Turns per session').fill('')
    await press('Measure the time')
    await see(/^About \d/)
    await check('new-likebench')
  })
  expect(savedLikeBench).toEqual({ ...likebench, sessions: 3, turns: undefined })
  expect(problems).toEqual([])
})

test('a command line’s run appears, and can be paused from the page', async () => {
  const lab = scratchFolder()
  const { spec, held } = await heldRun(lab)
  const { press, see, problems } = await open(lab)
  await see('No runs yet')
  writeFileSync(path.join(lab, 'spec.json'), JSON.stringify(spec))
  const { done } = startCli(['run', path.join(lab, 'spec.json'), '--lab', lab, '--json'])
  await held
  await press('Pause')
  await see('Paused')
  expect(JSON.parse((await done).stdout).status).toBe('paused')
  expect(problems).toEqual([])
})

test('models and servers are added on the Models screen, and a host beyond loopback is marked', async () => {
  const lab = scratchFolder()
  await useFakeServer({ models: [] })
  const second = await startFakeServer({ models: ['second-model'] })
  onTestFinished(second.stop)
  const { page, press, see, check, goto, problems } = await open(lab)
  await goto('/models')
  await see('No models yet')
  await page.getByLabel('Model name').fill('pulled-model')
  await press('Get this model')
  await page.getByRole('rowheader', { name: 'pulled-model' }).waitFor()
  await press('Add server…')
  await page.getByLabel('Address').fill(second.url)
  await press('Add server')
  await page.getByRole('rowheader', { name: 'second-model' }).waitFor()
  await see('Text stays on this machine')
  await check('models')

  // The Runs screen only reads the list, so this host is never called.
  await goto('/runs')
  await see('No runs yet')
  writeFileSync(path.join(lab, 'servers.yaml'), 'servers: [{ url: "http://workstation.invalid:8080" }]')
  await page.reload()
  await see('Text goes to workstation.invalid:8080')
  await check('remote-host')
  rmSync(path.join(lab, 'servers.yaml'))
  expect(problems).toEqual([])
})
