import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { parse } from 'csv-parse/sync'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { openLab } from '../../src-main/store/lab.ts'
import { saveRunDocument, updateRun } from '../../src-main/store/runs.ts'
import { openInBrowser } from '../support/browser.ts'
import { duelRows, generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'

const markup = '<img src=x onerror=alert(1)><b>bold</b>'
const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-')))
const bank = generatedBank({ users: 3 })
let app, page, run, rows

beforeAll(async () => {
  for (const query of bank.pools[0].queries) query.responses = query.responses.map((text) => `${markup} ${text}`)
  bank.pools[0].personas[7].text = `Likes lighthouses. ${markup}`
  const data = { bank: writeJson(lab.folder, 'bank.json', bank) }
  run = await runSpec(lab, {
    kind: 'duels',
    name: 'Words',
    data,
    methods: ['naive', 'knockout', 'id-tap', 'oracle'],
    rounds: 4,
    seeds: [1],
  })
  rows = duelRows(lab.db, run.id)
  app = await openInBrowser(lab.folder)
  page = app.page
})
afterEach(() => {
  if (app.problems.length > 0) throw new Error(app.problems.splice(0).join('\n'))
})
afterAll(async () => {
  await app?.close()
  await lab.close()
  rmSync(lab.folder, { recursive: true })
})

const card = (title) => page.locator('section', { has: page.getByRole('heading', { name: title, exact: true }) })

async function save(menu, item) {
  await page.getByRole('button', { name: menu, exact: true }).click()
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: item }).click(),
  ])
  return readFileSync(await download.path())
}

test('a point on a curve opens its responses by keyboard, and a click their duel, with markup as text', async () => {
  await app.goto(`/runs/${run.id}?hide=naive&hide=knockout`)
  await card('Score by round').locator('svg text', { hasText: 'id-tap' }).waitFor()
  await app.check('trajectories')
  await card('Score by round').getByRole('application').focus()
  for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key)

  await page.getByRole('button', { name: 'Remove filter: After duel 2' }).waitFor()
  await page.getByText('1–9 of 9').waitFor()
  const duel = rows.duels.find((row) => row.label === 'id-tap' && row.round === 1)
  const { responses } = bank.pools[0].queries[0]
  const first = page.locator('a.duel-excerpt').first()
  expect(await first.textContent()).toContain(responses[duel.returned])
  await app.check('responses')

  await first.click()
  for (const role of ['Champion', 'Challenger']) {
    expect(await page.getByRole('group', { name: `${role} response` }).textContent()).toBe(
      responses[duel[role.toLowerCase()]],
    )
  }
  expect(await page.locator('section', { hasText: 'Won' }).getByRole('heading').textContent()).toMatch(
    new RegExp(`^${duel.verdict}`, 'i'),
  )
  expect(await card('Why this challenger').textContent()).toContain(`Persona ${duel.challenger} ranks 1 of 11`)
  expect(await card('Bradley-Terry strengths').textContent()).toContain('Inherited alone')
  expect(await page.locator('main img, main b').count()).toBe(0)
  await app.check('inspector')

  await page.getByRole('button', { name: /^Duel 4/ }).click()
  await page.keyboard.press('ArrowRight')
  const answer = rows.answers.find((row) => row.label === 'id-tap')
  expect(await card(`Returned: persona ${answer.persona}`).textContent()).toContain(
    `ROUGE-L ${answer.rouge_l.toFixed(4)}`,
  )
})

test('the ablations compare against the chosen method, and export as CSV, LaTeX, SVG, PDF and PNG', async () => {
  await app.goto(`/runs/${run.id}/ablations`)
  await page.getByLabel('Against', { exact: true }).selectOption('naive')
  const forest = 'Export Paired differences from naive'
  const total = (label) => rows.answers.filter((row) => row.label === label).reduce((sum, row) => sum + row.rouge_l, 0)
  const [knockout] = parse(await save(forest, 'Save as CSV'), { from_line: 2 })
  expect([knockout[0], Number(knockout[1])]).toEqual([
    'knockout',
    expect.closeTo((total('knockout') - total('naive')) / 9, 10),
  ])

  const svg = String(await save(forest, 'Save as SVG'))
  const text = await page.evaluate((source) => {
    const drawing = new DOMParser().parseFromString(source, 'image/svg+xml')
    return drawing.querySelector('parsererror') ? null : drawing.documentElement.textContent
  }, svg)
  expect(text).toContain('n = 3 users')
  expect((await save(forest, 'Save as PDF')).toString('latin1')).toMatch(/^%PDF.*\+Inter.*%%EOF\s*$/s)
  const png = await save(forest, 'Save as PNG')
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 1950])
  expect(String(await save('Export Results', 'Save as LaTeX'))).toContain('oracle (ceiling) & 3 &')
  await app.check('ablations')

  await card('ROUGE-L against naive').getByRole('button', { name: 'knockout' }).click()
  await page.getByText('1–9 of 9').waitFor()
  expect(await page.locator('.duel-item').first().locator('strong').allTextContents()).toEqual(['knockout', 'naive'])
})

test('the persona map takes the learned utility, and search finds a persona', async () => {
  await app.goto(`/runs/${run.id}/personas`)
  await card('Persona map').locator('svg text', { hasText: 'Learned utility' }).waitFor()
  const last = rows.answers.findLast((row) => row.label === 'id-tap' && row.user === 'u0')
  const listed = page.getByRole('region', { name: 'Personas' }).locator('strong')
  expect(await listed.first().textContent()).toBe(`Persona ${last.persona}`)
  await page.getByLabel('Search personas').fill('LIGHTHOUSES')
  expect(await card('Persona 7').textContent()).toContain(markup)
  expect(await listed.allTextContents()).toEqual(['Persona 7'])
  await app.check('personas')
})

test('the report exports whole', async () => {
  await app.goto(`/runs/${run.id}/report`)
  expect(parse(await save('Export report', 'Tidy CSV'), { columns: true })).toHaveLength(rows.answers.length)
  await app.check('report')
})

test('curves appear and grow as users join, per data set, by user and beside another run', async () => {
  storeRun(lab.db, ['id-tap'], { status: 'paused' })
  await app.goto('/runs/given')
  await page.getByText('No results yet').waitFor()
  for (const dataset of ['news', 'reviews']) storeUser(lab.db, { dataset }, { 'id-tap': [[0.2, 0.4]] })
  updateRun(lab.db, 'given', {})
  await card('Score by round: reviews').waitFor()
  expect(await card('Score by round').textContent()).toContain('n = 2 users')

  await page.getByLabel('Compare with').selectOption(run.id)
  await card('Score by round').locator('svg text', { hasText: 'knockout · Words' }).waitFor()
  await page.getByLabel('User', { exact: true }).selectOption({ label: 'news: u' })
  expect(await card('Score by round: news, u').textContent()).toContain('n = 1 user, which is too few for intervals')
})

test("a saved table or figure has the run's warnings, and the judge check's texts come on a click", async () => {
  storeRun(lab.db, ['id-tap'], { id: 'checked', identity: 'checked' })
  storeUser(lab.db, { run: 'checked' }, { 'id-tap': [[0.2, 0.4]] })
  const exhibits = [{ title: 'Pair 1', context: [{ label: 'Reference', text: 'A lighthouse.' }], judged: [] }]
  const rows = [{ cells: { judge: 'silent' } }, { cells: { judge: 'coin' }, exhibits }]
  const table = {
    id: 'judge-check',
    title: 'Judge check',
    columns: [{ key: 'judge', title: 'Judge' }],
    rows,
    notes: [],
  }
  saveRunDocument(lab.db, 'checked', 'judge-check', { table, warnings: ['The judge is a coin.'] })

  await app.goto('/runs/checked/ablations')
  expect(String(await save('Export Score by method', 'Save as SVG'))).toContain('coin.')
  expect(String(await save('Export Results', 'Save as LaTeX'))).toContain('Warning: The judge is a coin.')
  expect(parse(await save('Export Results', 'Save as CSV'), { columns: true })).toMatchObject([
    { Method: 'id-tap', warnings: 'The judge is a coin.' },
  ])

  const [sent] = await Promise.all([page.waitForResponse(/results\.report/), app.goto('/runs/checked/report')])
  expect(await sent.text()).not.toContain('A lighthouse.')
  await card('Judge check').getByRole('button', { name: 'coin' }).click()
  await page.getByText('A lighthouse.').waitFor()
  expect(await card('Judge check').getByRole('button', { name: 'silent' }).count()).toBe(0)
  expect(await page.getByText('The judge is a coin.').count()).toBe(1)
  await app.check('report-with-warning')
  expect((await app.call('results.report', { run: 'checked' })).tables.find(({ id }) => id === table.id)).toMatchObject(
    table,
  )
})

test("the report shows the paper's figures on request, also after a reload", async () => {
  await app.goto(`/runs/${run.id}/report`)
  await card('Data sets by methods').locator('strong').first().waitFor()
  const beside = card("Beside the ID-TAP paper's figures")
  expect(await beside.count()).toBe(0)
  await page.getByRole('button', { name: "Show the paper's figures" }).click()
  await page.reload()
  expect(await beside.textContent()).toMatch(/other models and prompts.*0\.2228/)
  await app.check('report beside the paper')
})
