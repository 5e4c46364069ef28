import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { openInBrowser } from '../support/browser.ts'
import { generatedBank, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder } from '../support/scratch.ts'

const example = (name: string) => path.join(packageFolder, 'examples', name)

test('a method and a judge are chosen in the form, swept and run, and the run is scored again on a metric', async () => {
  await useFakeServer()
  const { page, goto, check, close, problems } = await openInBrowser(scratchFolder(), { PERSONA_LAB_THREADS: '1' })
  onTestFinished(close)
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click()
  async function choose(button: string, file: string) {
    await press(button)
    await page.getByLabel('Path', { exact: true }).fill(file)
    await press('Open')
  }

  await goto('/new')
  await choose('Choose file…', writeJson(scratchFolder(), 'bank.json', generatedBank({ users: 3 })))
  for (const method of ['id-tap', 'scout']) await page.getByRole('checkbox', { name: method, exact: true }).uncheck()
  await choose('Add your own…', example('novelty.ts'))
  await page.getByRole('group', { name: 'Your method novelty.ts' }).getByText('novelty.ts is no method').waitFor()
  await press('Remove novelty.ts')
  await choose('Add your own…', example('patient.mjs'))
  await page.getByLabel('Options').fill('{ "patience": 1 }')
  await choose('Use your own judge…', example('same-length.js'))
  await page.getByText('Sweep: run every').click()
  await page.getByLabel('Another key of the spec').fill('methods.patient.patience')
  await press('Vary it')
  await page.getByLabel('methods.patient.patience').fill('0, 9')
  expect(parse((await page.locator('pre').textContent())!)).toMatchObject({
    methods: ['naive', { module: example('patient.mjs'), patience: 1 }],
    feedback: { judge: { module: example('same-length.js') } },
    sweep: { methods: { patient: { patience: [0, 9] } } },
  })
  await check('new-duels-own-code')
  await press('Start run')

  await press('Score again…')
  await choose('Add your own metric…', example('novelty.ts'))
  await check('score-again')
  await press('Score again')
  await page.getByText(/scored again” has finished/).waitFor()
  await page.getByRole('link', { name: 'Ablations' }).click()
  await page.getByRole('columnheader', { name: 'novelty' }).waitFor()
  await page.getByText('ROUGE-L between conditions').first().waitFor()
  await page.getByRole('link', { name: 'Duel inspector' }).click()
  await page.getByLabel('Method', { exact: true }).selectOption('patient')
  await page.getByText('This method is a module.').waitFor()
  expect(await page.getByRole('toolbar', { name: 'Rounds' }).getByRole('button').count()).toBe(11)
  await check('own-code-inspector')
  expect(problems).toEqual([])
})
