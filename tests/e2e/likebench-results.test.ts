import { expect, onTestFinished, test } from 'vitest'
import { openInBrowser } from '../support/browser.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { likeServer, likeSpec, stepOf, threeAssistants } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

const markup = '<img src="x" onerror="console.error(1)"><b>bold</b>'

test('each LikeBench screen draws, opens its transcripts, and shows HTML in a reply as text', async () => {
  await useFakeServer({
    ...likeServer,
    reply: (chat) => (stepOf(chat) === 'text' ? `${markup} ${chat.seed} ${chat.text.length}` : undefined),
  })
  const lab = scratchLab()
  const spec = { cohort: { profiles: 4 }, assistants: threeAssistants, reasons: 'per-metric', judgeCheckPairs: 1 }
  const run = await runSpec(lab, likeSpec(spec))
  const app = await openInBrowser(lab.folder)
  onTestFinished(app.close)
  const { page } = app
  const open = (tab: string) =>
    page.getByRole('navigation', { name: 'Results' }).getByRole('link', { name: tab }).click()
  const heading = (name: string) => page.getByRole('heading', { name }).first().waitFor()
  const listed = page.getByRole('navigation', { name: 'Conversations' }).getByRole('button')
  const turns = page.getByRole('article')

  await app.goto(`/runs/${run.id}`)
  for (const [tab, title] of [
    ['Leaderboard', 'Likability by assistant'],
    ['Metrics', 'Score by metric'],
    ['Sessions', 'Likability by session'],
    ['Profile types', 'Social against anti-social profiles'],
    ['Memory', 'Memory accuracy against likability'],
    ['Checks', 'Judge check: judge-model'],
  ]) {
    await open(tab)
    await heading(title)
    await app.check(`likebench-${tab.toLowerCase().replace(' ', '-')}`)
  }

  await page.getByRole('button', { name: 'Humor fit' }).click()
  await page.getByRole('region', { name: 'Behind “Humor fit”' }).getByText('The reply that fits').waitFor()
  await app.check('likebench-check-pairs')

  // A leaderboard row is the mean of the conversations that it opens.
  await open('Leaderboard')
  const row = page.getByRole('group', { name: 'Leaderboard' }).getByRole('row', { name: /^notes/ })
  const likability = Number.parseFloat(await row.getByRole('cell').first().innerText())
  await row.getByRole('button').click()
  await turns.first().waitFor()
  const parts = (await listed.locator('.number').allInnerTexts()).map(Number)
  expect(parts).toHaveLength(4)
  expect(Math.abs(parts.reduce((a, b) => a + b) / 4 - likability)).toBeLessThan(0.011)
  expect(await turns.count()).toBe(6)
  expect(await turns.first().innerText()).toContain(markup)
  expect(await turns.locator('img, b').count()).toBe(0)
  expect(await turns.nth(1).innerText()).toMatch(/Dynamic profile \(\d changes\)[^]*→/)
  await turns.first().getByText('Reasons').click()
  await turns.first().getByText('Reference understanding').waitFor()
  await app.check('likebench-transcript')

  // A point of the session curve opens that session alone.
  await open('Sessions')
  await page.getByRole('button', { name: 'Show the numbers of Likability by session' }).click()
  await page.getByRole('group', { name: 'Likability by session' }).getByRole('row', { name: /duels/ }).last().click()
  await heading('Session 3')
  expect(await turns.count()).toBe(2)
  await page.getByText('Persona, after 2 duels').click()
  await heading('Duel 2')
  await app.check('likebench-duels')

  await open('Memory')
  await page
    .getByRole('group', { name: 'Memory', exact: true })
    .getByRole('button', { name: 'explicit' })
    .first()
    .click()
  await heading('Memory test')
  await open('Report')
  await heading('Adaptability')
  expect(app.problems).toEqual([])
})
