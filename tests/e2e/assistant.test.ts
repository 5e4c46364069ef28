import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { strToU8, zipSync } from 'fflate'
import OpenAI from 'openai'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { chatGptConversation } from '../assistant/chat-exports.ts'
import { openInBrowser } from '../support/browser.ts'
import { startTestOllama, type TestOllama } from '../support/ollama.ts'
import { browserStorage } from '../support/page.ts'
import { scratchFolder } from '../support/scratch.ts'
import { filesHolding, marker, passphrase } from '../support/studies.ts'

vi.stubEnv('PERSONA_LAB_THREADS', '1')

let ollama: TestOllama
beforeAll(async () => void (ollama = await startTestOllama()))
afterAll(() => ollama.stop())

function chatExport() {
  const conversations = [
    chatGptConversation('Basil', 1.75e9, ['How do I keep basil alive?', 'Give it sun, and water it from below.']),
    chatGptConversation('Private', 1.74e9, ['Something to leave out', 'Left out.']),
  ]
  const file = path.join(scratchFolder(), 'export.zip')
  writeFileSync(file, zipSync({ 'conversations.json': strToU8(JSON.stringify(conversations)) }))
  return file
}

test('a person switches the assistant on, chats, compares, tests it blind, undoes, exports, imports and erases', async () => {
  const [lab, temporary] = [scratchFolder(), scratchFolder()]
  const app = await openInBrowser(lab, { TMPDIR: temporary, SQLITE_TMPDIR: temporary })
  onTestFinished(app.close)
  const { page, goto, call, check, problems } = app
  page.setDefaultTimeout(200_000)
  const click = (name: string, role: 'button' | 'link' | 'menuitem' = 'button') =>
    page.getByRole(role, { name, exact: true }).click()
  const see = (text: string | RegExp) => page.getByText(text).first().waitFor()
  const field = (label: string) => page.getByLabel(label, { exact: true })
  const chooseLeft = () => page.getByRole('button', { name: 'The left one is better', disabled: false }).click()

  const models = { generator: tinyModels.generator, embedder: tinyModels.embedder }
  const replyTokens = process.env.SCREENSHOTS ? 60 : 16
  await call('personal.create', { passphrase, models, personas: { count: 3 }, replyTokens })
  await goto('/personal')
  await click('Assistant', 'link')
  await page.getByLabel('Keep some of my requests').check()
  await field('Context window (tokens)').fill('12')
  await click('Save settings')
  await page.locator('[aria-invalid=true]').fill('4096')
  await click('Save settings')
  await click('Switch on')
  const [baseURL, apiKey] = [await field('Address').inputValue(), await field('Key').inputValue()]
  await check('assistant-on')
  const client = new OpenAI({ baseURL, apiKey, maxRetries: 0 })
  const request = `Tell a story about my dog ${marker}.`
  await client.chat.completions.create({
    model: 'personal',
    messages: [{ role: 'user', content: request }],
    max_tokens: 4,
  })

  await click('Your taste', 'link')
  await see('Until your first choice')
  await click('Compare')
  await page.getByRole('button', { name: 'The left one is better' }).waitFor()
  await check('assistant-comparison')
  await chooseLeft()
  await vi.waitFor(async () => expect((await call('assistant.taste')).choices).toBe(1), { timeout: 60_000 })
  // The model's replies may be too alike for a second pair.
  if ((await call('assistant.taste')).open) await click('Enough for now')
  await see('The persona that it answers with')
  await field('Request for the blind test').fill('What is a comet?')
  await click('Test on this request')
  await see('Blind test: which do you like better?')
  await chooseLeft()
  await see(/The assistant won (1, the plain model won 0|0, the plain model won 1), and 0 tied/)
  await check('assistant-taste')

  await click('Your choices', 'link')
  await see('2 choices')
  await page.getByText('What is a comet?').click()
  await see('(the plain model)')
  await check('assistant-choices')
  await page.getByRole('button', { name: 'Undo' }).first().click()
  await page.getByRole('heading', { name: '1 choice', exact: true }).waitFor()
  await click('Export')
  const [saved] = await Promise.all([page.waitForEvent('download'), click('All choices (JSON Lines)', 'menuitem')])
  expect(JSON.parse(readFileSync(await saved.path(), 'utf8'))).toMatchObject({ request, choice: 'left' })

  await click('Imported chats', 'link')
  await click('Choose an export')
  await field('Path').fill(chatExport())
  await click('Open')
  await page.getByLabel('Keep Private').uncheck()
  await page.getByText('Basil', { exact: true }).first().click()
  await check('assistant-import')
  expect(await call('assistant.importedChats')).toEqual([])
  await click('Keep 1 exchange')
  await see('1 exchange in your history')
  expect(await call('assistant.importedChats')).toMatchObject([{ input: 'How do I keep basil alive?' }])

  const written = [await browserStorage(page), ...Object.values(app.server.cli.output)].join()
  for (const secret of [marker, apiKey]) {
    expect([lab, temporary].flatMap((folder) => filesHolding(folder, secret))).toEqual([])
    expect(written).not.toContain(secret)
  }
  await click('More')
  await click('Erase my data', 'menuitem')
  await click('Erase')
  await see('Start with no writing')
  await expect(client.models.list()).rejects.toThrow(OpenAI.APIConnectionError)
  await click('Choose an export')
  await field('Path').fill(chatExport())
  await click('Open')
  await click('Keep 2 exchanges')
  await see('Start from my writing')
  expect(problems).toEqual([])
})
