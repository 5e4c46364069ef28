import { readFileSync } from 'node:fs'
import { Ollama } from 'ollama'
import type { Page } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { openInBrowser } from '../support/browser.ts'
import { startTestOllama, type TestOllama } from '../support/ollama.ts'
import { scratchFolder } from '../support/scratch.ts'
import { filesHolding, marker, passphrase } from '../support/studies.ts'

vi.stubEnv('PERSONA_LAB_THREADS', '1')

let ollama: TestOllama
beforeAll(async () => void (ollama = await startTestOllama()))
afterAll(() => ollama.stop())

/** Screenshots need replies of a real length. Much shorter ones are often identical, which leaves no pair to show. */
const replyTokens = process.env.SCREENSHOTS ? '70' : '24'

async function open() {
  const [lab, temporary] = [scratchFolder(), scratchFolder()]
  const app = await openInBrowser(lab, { TMPDIR: temporary, SQLITE_TMPDIR: temporary })
  app.page.setDefaultTimeout(200_000)
  const leaks = new Set<string>()
  const scan = () =>
    [lab, temporary].flatMap((folder) => filesHolding(folder, marker)).forEach((file) => leaks.add(file))
  const watch = setInterval(scan, 250)
  onTestFinished(() => (clearInterval(watch), app.close()))
  function leaked() {
    scan()
    return [...leaks, ...Object.values(app.server.cli.output).filter((log) => log.includes(marker))]
  }
  const click = (name: string | RegExp) => app.page.getByRole('button', { name, exact: true }).click()
  async function fill(fields: Record<string, string>) {
    for (const [label, text] of Object.entries(fields)) await app.page.getByLabel(label, { exact: true }).fill(text)
  }
  return { ...app, click, fill, leaked }
}

const leftButton = (page: Page) => page.getByRole('button', { name: 'The left one is better', disabled: false })

async function pressOnPair(page: Page, key: string) {
  await leftButton(page).waitFor()
  await page.keyboard.press(key)
}

async function download(page: Page, item: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('menuitem', { name: item }).click()])
  return readFileSync(await file.path(), 'utf8')
}

test('two participants go through a study, one withdraws, and what they typed is in no file', async () => {
  const { page, goto, call, check, click, fill, leaked, problems } = await open()
  await goto('/studies/new')
  await fill({
    Name: 'Everyday advice',
    'Rounds per prompt': '1',
    'For adapting': 'Explain why the sky is blue.\n\nSuggest a quick dinner.\n',
    'Held out for the blind test':
      'How can I sleep better?\nWhy do cats purr?\nWhat is a good first pet?\nWhat is a comet?',
    'Consent text': 'You will compare pairs of replies written by a language model. It takes about five minutes.',
    'Question that asks for their writing': 'Describe your last weekend.',
    Generator: tinyModels.generator,
    Embedder: tinyModels.embedder,
    'Model judge': tinyModels.judge,
    'Number of personas': '3',
    'Longest reply (tokens)': replyTokens,
    Passphrase: passphrase,
    'Repeat it': passphrase,
  })
  await check('study-new')
  await click('Create study')
  await page.getByRole('heading', { name: 'Everyday advice' }).waitFor()
  const [{ id: study }] = await call('studies.list')

  async function begin(writing: string, look: typeof check) {
    await Promise.all([page.waitForEvent('load'), click('Start a participant')])
    await page.getByText('It takes about five minutes.').waitFor()
    await look('participant-consent')
    await click('I agree to take part')
    await fill({ 'Describe your last weekend.': writing })
    await click('Continue')
  }
  async function finish(remark: string, look: typeof check) {
    const agree = page.getByRole('radio', { name: 'Agree', exact: true })
    // Two of the six pairs are spares. Each participant gets new replies, and a pair with an unfit one is rightly withheld.
    for (;;) {
      await leftButton(page).or(agree).waitFor()
      if (await agree.isVisible()) break
      await page.keyboard.press('ArrowLeft')
    }
    await agree.check()
    await fill({ 'What made you prefer one reply to another?': remark })
    await look('participant-questions')
    await click('Finish')
    return (await page.locator('.participant-code').textContent())!
  }
  async function leave() {
    await fill({ Passphrase: passphrase })
    await click('Leave')
    await page.getByRole('navigation').first().waitFor()
    await goto(`/studies/${study}`)
  }

  await begin(`I walked my dog ${marker}.`, check)
  await expect(call('studies.list')).rejects.toThrow('A participant is using this lab')
  await leftButton(page).waitFor()
  expect(await page.evaluate(() => document.fullscreenElement !== null)).toBe(true)
  await page.evaluate(() => document.exitFullscreen())
  await check('participant-pair')
  await leftButton(page).dblclick({ delay: 60 })
  for (const key of ['ArrowRight', 't', 's']) await pressOnPair(page, key)
  const first = await finish(`They mentioned ${marker}.`, async () => {})
  await click('Researcher')
  await fill({ Passphrase: 'only a guess' })
  await click('Leave')
  await page.getByText('That passphrase is wrong').waitFor()
  await leave()
  const record = await call('studies.record', { study, code: first })
  expect({ ...record, pairs: record.pairs.filter(({ showings }) => showings > 0).slice(0, 4) }).toMatchObject({
    writing: `I walked my dog ${marker}.`,
    answers: [4, `They mentioned ${marker}.`],
    pairs: ['left', 'right', 'tie', 'skip'].map((choice) => ({
      choice,
      choiceMilliseconds: expect.toSatisfy((time) => time > 400),
    })),
  })

  await begin('I baked bread.', async () => {})
  for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowRight', 'ArrowLeft']) await pressOnPair(page, key)
  await page.evaluate(() => document.exitFullscreen())
  const second = await finish('Shorter was better.', check)
  await click('Researcher')
  await leave()
  const kept = await call('studies.record', { study, code: second })
  expect(kept.conditions).toEqual((await call('studies.record', { study, code: first })).conditions.toReversed())

  await page.getByRole('link', { name: 'Results' }).click()
  await page.getByText('2 finished').waitFor()
  await check('study-results')
  await click('Export report')
  const csv = await download(page, 'Tidy CSV')
  expect(csv.split('\n').filter((line) => line.startsWith(first))).toHaveLength(7)
  expect(csv).not.toContain(marker)

  await page.getByRole('link', { name: 'Participants' }).click()
  await click(`Actions for ${first}`)
  await page.getByRole('menuitem', { name: 'Erase' }).click()
  await click('Erase')
  await page.getByRole('heading', { name: 'Receipts of erasure' }).waitFor()
  await check('study-participants')
  await expect(call('studies.record', { study, code: first })).rejects.toThrow('already erased')
  expect(await call('studies.record', { study, code: second })).toEqual(kept)
  await page.getByRole('link', { name: second }).click()
  await page.getByText('Shorter was better.').waitFor()
  await check('study-record')
  await page.getByRole('link', { name: 'Data sheet' }).click()
  await page.getByRole('heading', { name: 'What is not protected' }).waitFor()
  await check('study-sheet')
  expect(leaked()).toEqual([])
  expect(problems).toEqual([])
})

test('a user personalises a model, and the created Ollama model answers with the persona in force', async () => {
  const { page, goto, call, check, click, fill, leaked, problems } = await open()
  await goto('/personal')
  await fill({
    Generator: tinyModels.generator,
    Embedder: tinyModels.embedder,
    Personas: '6',
    'Longest reply (tokens)': replyTokens,
    Passphrase: passphrase,
    'Repeat it': passphrase,
  })
  await check('personal-setup')
  await click('Start with no writing')
  await fill({ Request: `How do I teach my dog ${marker} to sit?` })
  await page.getByLabel('Choices to make').selectOption('2')
  await click('Ask')
  await pressOnPair(page, 'ArrowLeft')
  await page.getByText('Choice 2 of 2').waitFor()
  await check('personal-duel')
  await pressOnPair(page, 'ArrowRight')
  await page.getByText('After 2 choices').waitFor()

  await click('Lock')
  await page.getByRole('heading', { name: 'Your data is locked' }).waitFor()
  await fill({ Passphrase: passphrase })
  await click('Unlock')
  const name = `persona-lab-test-${process.pid}`
  const client = new Ollama({ host: ollama.url })
  await fill({ 'Model name': name })
  await page.getByText('Ollama keeps its copy of the persona unencrypted').waitFor()
  await click('Create Ollama model')
  await page.getByText('Ollama now has the model').waitFor()
  const isListed = async () => (await client.list()).models.some((model) => model.name === `${name}:latest`)
  onTestFinished(async () => void ((await isListed()) && (await client.delete({ model: name }))))
  await check('personal-answer')

  await click('Export')
  const system = await download(page, 'System prompt')
  expect(system).toContain((await call('personal.view')).exchanges[0].persona)
  // The created model must read what its base reads when given the persona, and so more than the base alone.
  const answer = (model: string, before: { role: string; content: string }[] = []) =>
    client.chat({
      model,
      messages: [...before, { role: 'user', content: 'What is rain?' }],
      options: { temperature: 0, num_predict: 4, num_ctx: 4096 },
    })
  const [created, told, plain] = [
    await answer(name),
    await answer(tinyModels.generator, [{ role: 'system', content: system }]),
    await answer(tinyModels.generator),
  ]
  expect((await client.show({ model: name })).system).toBe(system)
  expect(created.message.content).not.toBe('')
  expect(created.prompt_eval_count).toBe(told.prompt_eval_count)
  expect(created.prompt_eval_count).toBeGreaterThan(plain.prompt_eval_count + 20)
  await click('Remove')
  await click('Remove model')
  await page.getByText(`Removed ${name} from Ollama.`).waitFor()
  expect(await isListed()).toBe(false)
  expect(leaked()).toEqual([])
  expect(problems).toEqual([])
})
