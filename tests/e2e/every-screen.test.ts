import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { derivationCost } from '../../src-main/studies/privacy/keys.ts'
import { openInBrowser } from '../support/browser.ts'
import { duelRows, generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { fakeModels, startFakeServer } from '../support/fake-server.ts'
import { likeServer, likeSpec, stepOf, threeAssistants } from '../support/likebench.ts'
import { screenWalk } from '../support/screen-walk.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'
import { passphrase, smallDesign, startEngine, takePart } from '../support/studies.ts'

const engine = startEngine(mkdtempSync(path.join(tmpdir(), 'persona-lab-')))
const { lab } = engine
const runs: Record<string, string> = {}
let server, app, page, walker, study

const ownMethod = `export default {
  name: 'mine',
  create: () => ({ next: 1, begin() {}, propose() { return { champion: 0, challenger: this.next++ % 11 + 1 } }, observe() {}, best: () => 0 }),
}`

/** Two conditions and two data sets, paused. Answers fail for two causes, and one user has no score under scout. */
function storeFailingDuels() {
  storeRun(lab.db, ['naive', 'knockout', 'scout'], { status: 'paused' })
  const blank = { cause: 'blank' }
  for (const condition of ['quiet', 'noisy']) {
    for (const [at, dataset] of ['news', 'news', 'reviews', 'reviews', 'reviews'].entries()) {
      const won = (rougeL: number, winRate: number) => (at === 4 ? rougeL : { rougeL, winRate })
      storeUser(
        lab.db,
        { condition, dataset, user: `u${at}` },
        {
          naive: [[at === 1 ? null : 0.01, 0.02 + at / 10]],
          knockout: [[won(0.99, 1), at === 1 ? blank : won(0.9 - at / 5, at % 2)]],
          scout: [at === 2 ? [null, blank] : [won(0.6, 1), won(0.5 + at / 10, 0)]],
        },
      )
    }
  }
}

/** Stopped within its third profile. The notes and the replies of one assistant fail now and then, for the same cause. */
async function playHalfOfLikeBench() {
  const stop = new AbortController()
  const calls: Record<string, number> = {}
  server.settings.reply = (chat) => {
    const step = stepOf(chat)
    const count = (calls[step] = (calls[step] ?? 0) + 1)
    if (step === 'scoring' && count === 27) stop.abort('pause')
    if (chat.model === 'second-model' && (step === 'notes' ? count <= 3 : step === 'text' && count % 7 === 0)) return ''
  }
  const spec = likeSpec({
    name: 'Half',
    cohort: { profiles: 3, detail: 'brief' },
    sessions: 2,
    assistants: threeAssistants,
    judgeCheckPairs: 1,
  })
  const run = await runSpec(lab, spec, stop.signal)
  server.settings.reply = () => undefined
  expect(run.status).toBe('paused')
  return run.id
}

/** Two participants, one of whom skips the blind test, beside a pilot, an erased pilot and someone who left. */
async function runStudy() {
  derivationCost.N = 1024
  const design = smallDesign({
    prompts: ['Explain the tides.', 'Suggest a dinner.'],
    questions: [{ kind: 'scale', text: 'Good?' }],
  })
  const { id } = await engine.call('studies.create', { name: 'Tastes', design, passphrase })
  const skipsTest = ({ request }) => (design.testPrompts.includes(request) ? 'skip' : 'left')
  for (const conduct of [
    { answers: [5] },
    { answers: [null], choose: skipsTest },
    { answers: [1], role: 'pilot' },
    { choices: 1 },
  ])
    await takePart(engine.call, id, conduct)
  await engine.call('studies.judge', { study: id })
  await vi.waitUntil(async () => (await engine.call('studies.get', { study: id })).job === null, 60_000)
  const { code } = await takePart(engine.call, id, { role: 'pilot', choices: 0 })
  await engine.call('participant.leave', { passphrase })
  await engine.call('studies.erase', { study: id, code })
  return id
}

beforeAll(async () => {
  server = await startFakeServer({ models: [...likeServer.models, fakeModels.generator, fakeModels.judge] })
  for (const [name, value] of Object.entries<string>(server.env)) vi.stubEnv(name, value)
  storeFailingDuels()
  runs.failed = storeRun(lab.db, ['naive'], { id: 'failed', identity: 'failed', status: 'failed' }).id

  // All but two of the first query's responses are the same, so that most of its duels come down to a coin.
  const bank = generatedBank({ users: 1, queries: 2 })
  const [first] = bank.pools[0].queries
  first.responses = first.responses.map((text, persona) => (persona < 2 ? text : 'red river'))
  const data = { bank: writeJson(lab.folder, 'bank.json', bank) }
  writeFileSync(path.join(lab.folder, 'mine.mjs'), ownMethod)
  const methods = ['naive', 'random', 'knockout', 'double-ts', 'scout', { module: path.join(lab.folder, 'mine.mjs') }]
  runs.oneUser = (
    await runSpec(lab, { kind: 'duels', data, methods, rounds: 6, seeds: [1], feedback: { flip: 0.4 } })
  ).id

  rmSync(path.join(lab.folder, 'mine.mjs'))

  runs.half = await playHalfOfLikeBench()
  const alone = {
    name: 'Alone',
    cohort: { profiles: 1, detail: 'brief' },
    sessions: 2,
    assistants: ['first-model', 'second-model'],
  }
  runs.oneProfile = (await runSpec(lab, likeSpec(alone))).id
  runs.judges = (await runSpec(lab, { kind: 'judges', judges: [fakeModels.judge], items: 3 })).id
  study = await runStudy()

  app = await openInBrowser(lab.folder)
  page = app.page
  walker = screenWalk(page)
})
afterEach(() => {
  const faults = [...new Set([...walker.faults.splice(0), ...app.problems.splice(0)])]
  if (faults.length > 0) throw new Error(faults.join('\n'))
})
afterAll(async () => {
  if (process.env.WALK) console.log(walker.opened.size, 'tables opened. These count nothing:', walker.uncounted)
  await app?.close()
  await lab.close()
  await server.stop()
  rmSync(lab.folder, { recursive: true })
})

test('each row of a half-finished run of duels with failures opens what it counts', async () => {
  await walker.walk('/runs/given')
  await walker.walk('/runs/given/personas/pools?condition=quiet', { tabs: false })
  expect([...walker.opened]).toEqual(expect.arrayContaining(['Failed answers', 'Persona pools']))
})

test('each row of a half-finished LikeBench run opens what it counts', async () => {
  await walker.walk(`/runs/${runs.half}`)
  expect([...walker.opened]).toEqual(expect.arrayContaining(['Leaderboard', 'Incidents', 'Memory']))
})

test('each row of a study, a review, a judges run and a profile opens what it counts', async () => {
  await app.call('studies.unlock', { study, passphrase })
  await walker.walk(`/studies/${study}`)
  const { reviewer } = await app.call('reviews.start', { run: runs.oneProfile, turns: 3 })
  for (const position of [0, 1, 2]) {
    const scores = Object.fromEntries(metrics.map((metric) => [metric, 5 - position]))
    await app.call('reviews.rate', { run: runs.oneProfile, reviewer, position, scores })
  }
  await walker.walk(`/reviews?run=${runs.oneProfile}&shown=results`)
  await walker.walk(`/runs/${runs.judges}`)
  await walker.walk('/profiles/p01')
  expect([...walker.opened]).toEqual(
    expect.arrayContaining(['Choices while adapting', 'Agreement with the labels', 'Conversations']),
  )
})

test('no screen of a run with one user, two sessions or no result shows an undefined or impossible value', async () => {
  const screens = [runs.oneUser, runs.oneProfile, runs.failed].map((id) => `/runs/${id}`)
  for (const href of [
    ...screens,
    '/',
    '/runs',
    '/new',
    '/models',
    '/judges',
    '/studies',
    '/profiles',
    '/profiles?view=distributions&q=sheeran',
  ])
    await walker.walk(href, { opensRows: Boolean(process.env.WALK) })
  expect(walker.faults).toEqual([])
})

const card = (title) => page.locator('section', { has: page.getByRole('heading', { name: title, exact: true }) })
const tab = (name) => page.locator('nav.tabs').getByRole('link', { name }).click().then(walker.settle)

test("the inspector gives each method's own reasons, and a module's duels though its file is gone", async () => {
  const inspect = (choices) => walker.visit(`/runs/${runs.oneUser}/duels?query=2&${choices}`)
  for (const [label, score] of [
    ['scout', 'Expected improvement'],
    ['double-ts', 'Sampled chance against the champion'],
  ]) {
    await inspect(`label=${label}&round=3`)
    for (const role of ['champion', 'challenger'])
      expect(await card(`Why this ${role}`).textContent()).toMatch(/Persona \d+ ranks 1 of/)
    expect(await card('Why this challenger').textContent()).toContain(score)
  }
  await app.check('inspector-reasons')
  await inspect('label=knockout&round=3')
  expect(await card('Why this challenger').textContent()).toContain('at random from the 9 personas')
  await inspect('label=random')
  expect(await card('Why this response').textContent()).toContain('at random from all 12 personas')
  await inspect('label=mine&round=3')
  expect(await card('How mine chooses').textContent()).toContain('never loads its code')
  expect(await card('Duels won so far').textContent()).toContain('in 2 duels')
})

test('a verdict that a coin decided, or that noise reversed, is not shown as a win', async () => {
  const seen = new Set()
  for (const query of [1, 2]) {
    const { rounds } = await app.call('results.query', { run: runs.oneUser, label: 'knockout', query })
    const stored = duelRows(lab.db, runs.oneUser).duels.filter(
      (row) => row.label === 'knockout' && row.query === query - 1,
    )
    for (const [at, { verdict }] of stored.entries()) {
      const lead = (rounds[at].champion.rougeL - rounds[at].challenger.rougeL) * (verdict === 'champion' ? 1 : -1)
      const expected = lead === 0 ? 'Picked by a coin' : lead < 0 ? 'Picked by noise' : 'Won'
      await walker.visit(`/runs/${runs.oneUser}/duels?label=knockout&query=${query}&round=${at + 1}`)
      const winner = page.locator('section', {
        has: page.getByRole('heading', { name: new RegExp(`^${verdict}:`, 'i') }),
      })
      expect((await winner.locator('.badge').textContent()).trim()).toBe(expected)
      seen.add(expected)
    }
  }
  expect(seen.size).toBe(3)
})

test('the user, query and duel stay chosen from tab to tab', async () => {
  await walker.visit('/runs/given/duels?condition=noisy&dataset=reviews&user=u3&label=knockout&query=2&round=2')
  await tab('Responses')
  expect(await page.locator('.duel-item header span').allTextContents()).toEqual(['reviews · u3 · query 2 · seed 1'])
  for (const name of ['Trajectories', 'Personas', 'Report', 'Duel inspector']) await tab(name)
  const chosen = ['Condition', 'User', 'Query'].map((name) =>
    page.getByRole('combobox', { name, exact: true }).inputValue(),
  )
  expect(await Promise.all(chosen)).toEqual(['noisy', 'u3', '2'])
  expect(await page.locator('[aria-current=step]').textContent()).toMatch(/^Duel 2/)
})

test('another run is compared under the condition chosen for it', async () => {
  await walker.visit(`/runs/${runs.oneUser}?with=given`)
  await page.getByLabel('Condition of Given scores').selectOption('noisy')
  await card('Score by round')
    .getByText(/Given scores, noisy: n = /)
    .waitFor()
  expect(page.url()).toContain('condition.given=noisy')
})

test('another conversation opens at the turn being read, and leads to its profile and back', async () => {
  await walker.visit(`/runs/${runs.half}/transcripts`)
  const turn = page.getByRole('article', { name: 'Session 1, turn 2' })
  const offset = async () => Math.round((await turn.boundingBox()).y - (await page.locator('main').boundingBox()).y)
  const heading = page.getByRole('heading', { name: / with / })
  await turn.evaluate((article) => article.scrollIntoView())
  await page.locator('.like-list button', { hasText: 'notes' }).first().click().then(walker.settle)
  expect(await heading.textContent()).toMatch(/with notes$/)
  expect(Math.abs(await offset())).toBeLessThan(3)
  await page.goBack().then(walker.settle)
  expect(await heading.textContent()).toMatch(/with plain$/)
  expect(Math.abs(await offset())).toBeLessThan(3)

  const name = await heading.getByRole('link').textContent()
  await heading.getByRole('link').click().then(walker.settle)
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(name)
  await app.check('profile-conversations')
  await card('Conversations').getByRole('button', { name: 'second-model' }).click()
  await page.getByRole('heading', { name: `${name} with second-model` }).waitFor()

  await page.keyboard.press('Control+k')
  await page.getByRole('dialog').getByRole('combobox').fill(name)
  await page.getByRole('option', { name, selected: true }).waitFor()
  await page.keyboard.press('Enter')
  await page.getByRole('heading', { level: 1, name }).waitFor()
})

test('the lists of runs, studies and models say what is so', async () => {
  const file = path.join(lab.folder, 'half.plrun')
  await exportRun(lab, runs.half, file)
  const imported = await importRun(lab, file)
  await page.reload()
  await walker.visit('/runs')
  await page.getByLabel('Search runs').fill('half')
  await walker.reload()
  expect(await page.locator('.run-row .badge').allTextContents()).toEqual(['Paused', 'Paused'])

  await walker.visit('/')
  await page
    .locator('.run-row', { has: page.locator(`[href$="${imported.id}"]`) })
    .getByRole('button', { name: /^Actions/ })
    .click()
  await page.getByRole('menuitem', { name: 'Delete…' }).click()
  await page.getByRole('button', { name: 'Delete run' }).click()
  await page.locator(`[href$="${imported.id}"]`).waitFor({ state: 'detached' })
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe('Home')

  await walker.visit('/studies')
  expect(await page.locator('main td.number').allTextContents()).toEqual(['3', '2', '1', '0'])

  await walker.visit('/models')
  const { defaults, servers } = await app.call('models.status')
  expect(await page.locator('.machine-facts').textContent()).toContain(defaults.missing[0])
  expect(await page.getByRole('row', { name: /^first-model/ }).textContent()).toContain(servers[0].name)
  await app.check('models-servers')
})
