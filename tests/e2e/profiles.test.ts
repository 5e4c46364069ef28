import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { loadCohort } from '../../src-main/experiments/likebench/cohort/file.ts'
import { openInBrowser } from '../support/browser.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder } from '../support/scratch.ts'

const { profiles } = await loadCohort()

async function openProfiles() {
  const app = await openInBrowser(scratchFolder())
  onTestFinished(app.close)
  await app.goto('/profiles')
  await app.page.getByText('50 profiles', { exact: true }).waitFor()
  const names = () => app.page.getByRole('list', { name: 'Profiles' }).getByRole('link').allTextContents()
  return { ...app, names }
}

const patiently = { timeout: 60_000 }

test('a researcher filters the cohort, reads a profile, compares two and drills into the figures', async () => {
  await useFakeServer()
  const { page, names, check, problems } = await openProfiles()
  await page.getByLabel('Type', { exact: true }).selectOption('Anti-social')
  await page.getByLabel('Trait', { exact: true }).selectOption('Melancholy: high')
  await page.getByLabel('Style', { exact: true }).selectOption('Formality: formal')
  const expected = profiles.filter(
    ({ type, facets, style }) => type === 'anti-social' && facets.melancholy >= 4 && style.formality === 'formal',
  )
  await expect.poll(names, patiently).toEqual(expected.map(({ name }) => name))
  await check('profiles-list')
  await page.getByLabel('Interest', { exact: true }).selectOption('Interest: Fan fiction')
  await page.getByLabel('Search profiles').pressSequentially('skoda')
  await expect.poll(names, patiently).toEqual(['Anton'])

  await page.getByRole('link', { name: 'Anton' }).click()
  await page.getByText(profiles[5].priors[9].agenda).waitFor()
  expect(await page.getByRole('img', { name: /^Level \d of 5$/ }).count()).toBe(35)
  expect(
    await page
      .getByRole('row', { name: /^Melancholy/ })
      .getByRole('img')
      .getAttribute('aria-label'),
  ).toBe('Level 5 of 5')
  await check('profiles-one')
  await page.getByLabel('Compare with').selectOption('p01')
  await page.getByRole('row', { name: /^Sociability.*differs.*Avoids company.*Fills most evenings/ }).waitFor()
  await check('profiles-two')

  await page.getByRole('main').getByRole('link', { name: 'Profiles' }).click()
  await expect.poll(names, patiently).toEqual(['Anton'])
  await page.getByLabel('Search profiles').fill('no such words')
  await page.getByRole('link', { name: 'Show all' }).click()
  await page.getByRole('radio', { name: 'Distributions' }).click()
  const formality = page.getByRole('application', { name: /^Formality/ })
  await formality.waitFor()
  await check('profiles-distributions')
  await formality.press('ArrowDown')
  await formality.press('Enter')
  const slangy = profiles.filter(({ type, style }) => type === 'social' && style.formality === 'slangy')
  await expect.poll(names, patiently).toEqual(slangy.map(({ name }) => name))

  await page.getByRole('radio', { name: 'Similarity map' }).click()
  const map = page.getByRole('application', { name: /^Who is like whom/ })
  await map.getByText('Declan').waitFor()
  await check('profiles-map')
  await map.press('ArrowDown')
  await map.press('Enter')
  await page.getByRole('heading', { name: 'Declan' }).waitFor()
  expect(problems).toEqual([])
})

test('a cohort is imported with its markup as text, exported, and generated', async () => {
  await useFakeServer()
  const { page, names, check, problems } = await openProfiles()
  const markup = '<img src=x onerror=alert(1)>'
  const { type, facets, style } = profiles[0]
  const file = path.join(scratchFolder(), 'pilot.json')
  writeFileSync(
    file,
    JSON.stringify({ profiles: [{ id: 'Zoë 1', type, facets, style, priors: [{ agenda: markup }] }] }),
  )
  await page.getByRole('button', { name: 'Import…' }).click()
  await page.getByLabel('Path').fill(file)
  await page.getByLabel('Path').press('Enter')
  await expect.poll(names, patiently).toEqual(['Zoë 1'])
  const download = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Export…' }).click()
  expect(JSON.parse(readFileSync(await (await download).path(), 'utf8'))).toEqual(await loadCohort(file))
  await page.getByRole('link', { name: 'Zoë 1' }).click()
  await page.getByText(markup).waitFor()

  await page.getByRole('main').getByRole('link', { name: 'Profiles' }).click()
  await page.getByRole('button', { name: 'Generate…' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Model').selectOption(fakeModels.generator)
  await dialog.getByLabel('Profiles').fill('3')
  await dialog.getByLabel('Sessions').fill('2')
  await check('profiles-generate')
  await dialog.getByRole('button', { name: 'Generate' }).click()
  await page.getByRole('button', { name: 'Open', exact: true }).click()
  await expect.poll(names, patiently).toHaveLength(3)
  expect(problems).toEqual([])
})
