import type { Locator, Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { openInBrowser } from '../support/browser.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { likeServer, likeSpec } from '../support/likebench.ts'
import { useRememberingAssistant } from '../support/remembering-assistant.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

async function open(lab: string) {
  const app = await openInBrowser(lab, { PERSONA_LAB_BACKEND: 'wasm' })
  onTestFinished(app.close)
  const { page } = app
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click()
  return {
    ...app,
    press,
    field: (label: string, within: Page | Locator = page) => within.getByLabel(label, { exact: true }),
    draft: async () => parse((await page.locator('pre').textContent())!),
    async editAsNew(name: string) {
      await press(`Actions for ${name}`)
      await page.getByRole('menuitem', { name: 'Edit as new experiment' }).click()
      await page.getByRole('button', { name: 'Start run' }).waitFor()
    },
  }
}

/** Waits until the field is marked, and gives what stands under it. */
async function problemAt(field: Locator) {
  await field.and(field.page().locator('[aria-invalid=true]')).waitFor()
  return field.locator('..').getByRole('alert').textContent()
}

test('the duel sample is edited and run again, with each problem at its field and the draft kept', async () => {
  await useFakeServer()
  const { page, press, field, draft, editAsNew, call, check, problems } = await open(scratchFolder())
  const sample = await call('samples.open', { id: 'duels' })
  await editAsNew(sample.name)
  await page.getByText('Recorded bank').waitFor()

  await field('Rounds per query').fill('5000')
  await field('Seeds').fill('1, two')
  await field('Users').fill('0')
  await page.reload()
  expect(await problemAt(field('Rounds per query'))).toBe('Give 1,000 or less.')
  expect(await problemAt(field('Seeds'))).toBe('Expected a number, not "two".')
  expect(await problemAt(field('Users'))).toBe('Give 1 or more.')
  expect(await field('Seeds').inputValue()).toBe('1, two')
  await press('Start run')
  await field('Users').and(page.locator(':focus')).waitFor()
  await check('new-duels-invalid')

  await press('Clear')
  expect(await draft()).toMatchObject({ judging: 'probabilities' })
  await press('Add ablation')
  await page.getByRole('menuitem', { name: 'id-tap, soft verdicts: on' }).click()
  expect(await field('Soft verdicts').isChecked()).toBe(true)
  expect((await draft()).methods.at(-1)).toEqual({ name: 'id-tap', softVerdicts: true })
  await field('Judged by').selectOption('model')
  expect(await field('Judging by').inputValue()).toBe('probabilities')
  await check('new-duels-judged')
  await press('Previous draft')
  expect(await field('Rounds per query').inputValue()).toBe('5000')

  await field('Rounds per query').fill('1')
  await field('Seeds').fill('1')
  await field('Users').fill('1')
  await field('Queries per user').fill('1')
  await field('Name').fill('Once more')
  await press('Start run')
  await page.getByText('“Once more” has finished.').waitFor()
  expect(problems).toEqual([])
})

test('a LikeBench run is edited with other models, and its labels and judge follow them', async () => {
  await useFakeServer(likeServer)
  const lab = scratchLab()
  const small = { name: 'Before', cohort: { profiles: 1, detail: 'brief' }, sessions: 1, turns: 1, memory: false }
  await runSpec(lab, likeSpec({ ...small, models: { user: 'user-model' } }))
  const { page, press, field, draft, editAsNew, call, check, problems } = await open(lab.folder)
  await editAsNew('Before')
  expect(await field('Judging by').inputValue()).toBe('text')
  await field('Model').fill('second-model')
  await field('Plays the user').fill('judge-model')
  await press('Add assistant')
  const second = page.getByRole('group', { name: 'Assistant 2' })
  expect(await problemAt(field('Label', second))).toBe(
    'Two assistants are called "second-model". Give one its own label.',
  )
  await press('Remove assistant 2')
  await press('Add ceiling and floor')
  await field('Profiles (count or ids)').fill('900')
  expect(await problemAt(field('Profiles (count or ids)'))).toBe('This cohort has 50 profiles. Ask for fewer.')
  await check('new-likebench-controls')
  await field('Profiles (count or ids)').fill('1')
  await field('Name').fill('After')
  await press('Start run')
  await page.getByRole('heading', { name: 'After' }).waitFor()
  const [{ spec }] = await call('runs.list')
  expect(spec).toMatchObject({
    assistants: ['second-model', 'second-model + informed', 'second-model + contrary'].map((label) => ({ label })),
    models: { user: 'judge-model', judge: 'judge-model' },
    judging: 'text',
    outOfRole: 'keep',
  })

  await page.getByRole('link', { name: 'New experiment' }).click()
  await press('Clear')
  expect(await draft()).toMatchObject({ kind: 'likebench', judging: 'probabilities', outOfRole: 'redraw' })
  expect(problems).toEqual([])
})

test("an endpoint, the retrieval baseline, seeds and a metric of one's own go from the form to the transcripts", async () => {
  await useFakeServer(likeServer)
  const agent = await useRememberingAssistant()
  const lab = scratchLab()
  await runSpec(
    lab,
    likeSpec({ name: 'Before', cohort: { profiles: 1, detail: 'brief' }, sessions: 2, turns: 1, maxFacts: 2 }),
  )
  const { page, press, field, editAsNew, goto, call, check, problems } = await open(lab.folder)
  await editAsNew('Before')
  await field('Personalised by').selectOption('retrieval')
  await press('Add an endpoint')
  const second = page.getByRole('group', { name: 'Assistant 2' })
  await field('Model', second).fill('agent')
  await field('History sent', second).selectOption('none')
  // Neither a plan nor the list sends anything to an endpoint, so no request goes to this address.
  await field('Address').fill('https://agent.invalid/v1')
  await field('Allow text to go to agent.invalid').click()
  await page.getByRole('link', { name: 'Text goes to agent.invalid' }).waitFor()
  await field('Seeds for each profile').fill('1, 2')
  await page.getByText('Metrics: reword').click()
  await field('Reword a rubric').selectOption('humor')
  await field('Question').fill('Is it dry enough?')
  await press('Add a metric')
  const metric = page.getByRole('group', { name: 'Your metric 1' })
  await field('Key in exports').fill('humor')
  for (const label of ['Question', 'A 1 means', 'A 3 means', 'A 5 means']) await field(label, metric).fill('Frankness.')
  expect(await problemAt(field('Key in exports'))).toContain('That name is taken')
  await field('Key in exports').fill('honesty')
  await check('new-likebench-own')
  await field('Allow text to go to agent.invalid').click()
  await page.getByText('Text stays on this machine').waitFor()
  await field('Address').fill(agent.url)
  await field('Name').fill('After')
  await press('Start run')
  await page.getByText('“After” has finished.').waitFor()

  const [{ id, spec }] = await call('runs.list')
  expect(spec).toMatchObject({ rubrics: { humor: { question: 'Is it dry enough?' } }, seeds: [1, 2] })
  await goto(`/runs/${id}/transcripts`)
  await page.getByText('Retrieved 1 earlier message').click()
  await page.locator('.like-scores').getByText('honesty').last().waitFor()
  await check('likebench-retrieval')
  await page.getByRole('button', { name: /agent \(history: none\), seed 2/ }).click()
  await page.getByText(agent.received.at(-1)!.conversation).waitFor()
  expect(problems).toEqual([])
})

test('an older Models tab changes one setting alone, and the smaller forms mark their fields', async () => {
  await useFakeServer()
  const listed = await useFakeServer()
  const { page, press, field, goto, call, check, problems } = await open(scratchFolder())
  await goto('/models')
  const local = field('Use this machine’s Ollama')
  await local.waitFor()
  await call('models.addServer', { url: listed.url })
  await local.click()
  await page.getByRole('button', { name: `Remove ${listed.url}` }).waitFor()
  expect(await call('models.servers')).toMatchObject({ localOllama: false, servers: [{ url: listed.url }] })

  await field('Model name').fill('no such name!')
  await page.reload()
  await press('Get this model')
  expect(await problemAt(field('Model name'))).toMatch(/^"no such name!" is no model name/)
  await press('Add server…')
  await field('Address').fill(listed.url)
  await field('Requests at once').fill('999')
  await press('Add server')
  expect(await problemAt(field('Requests at once'))).toBe('Give 256 or less.')
  await check('models-invalid')
  await press('Cancel')

  await goto('/profiles')
  await press('Generate…')
  await field('Sessions', page.getByRole('dialog')).fill('101')
  await page.reload()
  await press('Generate…')
  await press('Generate')
  expect(await problemAt(field('Sessions', page.getByRole('dialog')))).toMatch(/from 1 to 100\.$/)
  await check('profiles-invalid')
  await press('Cancel')

  await goto('/judges')
  await page.getByRole('checkbox').first().check()
  await field('Items of each file').fill('0')
  await press('Measure')
  expect(await problemAt(field('Items of each file'))).toBe('Give 1 or more.')
  expect(problems).toEqual([])
})
