// Run inside a network namespace: a live run on the tiny models, then every screen. Prints what it found as JSON.
import { networkInterfaces } from 'node:os'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { openInBrowser } from './browser.ts'

const app = await openInBrowser(process.argv[2])
const spec = {
  kind: 'duels',
  data: { file: resourcePath('samples', 'notices.csv'), users: 2, queries: 1 },
  methods: ['naive', 'id-tap'],
  rounds: 2,
  models: { generator: tinyModels.generator, embedder: tinyModels.embedder },
  personas: { count: 3, tokens: 16 },
  responses: { tokens: 12 },
  contextTokens: 1024,
}
let run = await app.call('runs.start', { spec })
while (['queued', 'running'].includes(run.status)) {
  await app.page.waitForTimeout(250)
  run = await app.call('runs.get', { id: run.id })
}
const sample = await app.call('samples.open', { id: 'likebench' })

const visited: string[] = []
const links = (scope: string) =>
  app.page.locator(`${scope} a[href]`).evaluateAll((all) => all.map((link) => link.getAttribute('href')!))
async function visit(route: string) {
  await app.goto(route)
  await app.page.locator('main h1').waitFor()
  await app.page.waitForFunction(() => !document.querySelector('main .loading'))
  for (const text of await app.page.locator('main .tone-danger').allInnerTexts()) app.problems.push(`${route}: ${text}`)
  visited.push(route.replace(/^#/, '').replace(run.id, 'duels').replace(sample.id, 'likebench'))
}
await app.page.locator('nav a[href]').first().waitFor()
for (const route of await links('nav')) await visit(route)
for (const { id } of [run, sample]) {
  await visit(`/runs/${id}`)
  for (const route of await links('main nav.tabs')) await visit(route)
}
await app.close()
const { status, cause, liveCalls } = run
console.log(
  JSON.stringify({
    interfaces: Object.keys(networkInterfaces()),
    status,
    cause,
    liveCalls,
    visited,
    problems: app.problems,
  }),
)
