import { globSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { Command } from 'commander'
import { describe, expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { createRoutes } from '../../src-main/api/routes.ts'
import { commands } from '../../src-main/cli/commands/index.ts'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { renderReport } from '../../src-main/reports/formats/index.ts'
import { listTables, openTable } from '../../src-main/runs/data-tables.ts'
import { allKinds } from '../../src-main/runs/kinds.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { runFor } from '../../src-main/runs/registry.ts'
import { reportOf, runDocument } from '../../src-main/runs/report.ts'
import { canRetry, reopenFailed } from '../../src-main/runs/retry.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

// As one more entry in that file would.
vi.mock('../../src-main/experiments/index.ts', async (original) => ({
  kinds: [...(await original<{ kinds: object[] }>()).kinds, (await import('./toy-kind.ts')).toy],
}))

/** A small live spec of each kind. A new kind fails below until it has one. */
const specs = {
  duels: liveSpec({ methods: ['naive', 'knockout'] }),
  likebench: {
    kind: 'likebench',
    cohort: { profiles: 1 },
    sessions: 1,
    turns: 2,
    assistants: [fakeModels.generator],
    models: { user: fakeModels.judge },
    judgeCheckPairs: 0,
  },
  judges: { kind: 'judges', judges: [fakeModels.judge], judging: 'text', items: 2 },
  toy: { kind: 'toy', model: fakeModels.generator, questions: ['Tea?', 'Coffee?'] },
}

/** The rows of each of the kind's own data tables, without the run's id. */
function dataRows(lab, run) {
  return listTables(lab, run.id)
    .filter(({ name }) => name !== 'calls')
    .map(({ name }) => {
      const { rows, close } = openTable(lab, run.id, name)
      const cells = [...rows].map((row) => row.slice(1))
      close()
      return cells
    })
}

describe.each(allKinds)('the kind "$name"', (kind) => {
  const spec = specs[kind.name]

  test('reads its stored spec back as it is, and refuses a key that it does not know', () => {
    const stored = JSON.parse(JSON.stringify(parseSpec(spec, 'The spec')))
    expect(parseSpec(stored, 'The spec')).toEqual(stored)
    expect(() => parseSpec({ ...spec, colour: 'red' }, 'The spec')).toThrow('colour')
  })

  test('plans with no call, reports before and after its run, and gives the same tables from its run file', async () => {
    const server = await useFakeServer()
    const [lab, elsewhere] = [scratchLab(), scratchLab()]
    expect((await planSpec(lab, spec, { pilot: false })).calls).toBeGreaterThan(0)
    expect(server.requests).toEqual([])
    const unstarted = await runFor(lab, spec)
    expect(reportOf(lab.db, unstarted).title).toBe(unstarted.name)
    expect(dataRows(lab, unstarted).flat()).toEqual([])

    const run = await runSpec(lab, spec)
    expect(run).toMatchObject({ id: unstarted.id, status: 'finished', liveCalls: expect.toSatisfy((n) => n > 0) })
    expect(runDocument(lab.db, run)).toMatchObject({ kind: kind.name, warnings: expect.any(Array) })
    expect(canRetry(lab.db, run)).toBe(false)
    await server.stop()

    const file = path.join(scratchFolder(), 'run.plrun')
    await exportRun(lab, run.id, file)
    const imported = await importRun(elsewhere, file)
    const tables = (db, of) => reportOf(db, of).tables.map(({ rows }) => rows.map(({ cells }) => cells))
    expect(tables(lab.db, run)[0]).not.toEqual([])
    expect(tables(elsewhere.db, imported)).toEqual(tables(lab.db, run))
    expect(dataRows(lab, run)[0]).not.toEqual([])
    expect(dataRows(elsewhere, imported)).toEqual(dataRows(lab, run))
    const tallies = kind.tallies?.(elsewhere.db, imported, parseSpec(imported.spec, 'The spec')) ?? []
    expect(tallies.filter(([, found, expected]) => found !== expected)).toEqual([])
  })

  test('is named nowhere in runs/, api/ or cli/', () => {
    const sources = globSync(`${packageFolder}/src-main/{runs,api,cli}/**/*.ts`)
    expect(sources.length).toBeGreaterThan(30)
    expect(sources.filter((file) => readFileSync(file, 'utf8').includes(`'${kind.name}'`))).toEqual([])
  })
})

test('a kind that is listed gets its plan, retry, report formats, routes and commands', async () => {
  const server = await useFakeServer({ reply: ({ text }) => (text.includes('Tea') ? 'Yes, with milk.' : ' ') })
  const lab = scratchLab()
  expect(await planSpec(lab, specs.toy, { pilot: false })).toMatchObject({
    calls: 2,
    promptTokens: 20,
    replyTokens: 10,
  })
  const first = await runSpec(lab, specs.toy)
  expect(runDocument(lab.db, first)).toMatchObject({ words: [3, null] })

  server.settings.reply = () => 'No, thanks.'
  expect(await reopenFailed(lab, first.id, new Date(Date.now() + 1))).toBe(true)
  const run = await runSpec(lab, specs.toy)
  expect(renderReport(reportOf(lab.db, run), 'csv')[0].content).toMatch(/words\s+3\s+2\s*$/)
  expect(await dispatcher(createRoutes(lab))('toy.words', { run: run.id }, 'researcher')).toMatchObject({
    value: [3, 2],
  })
  const program = new Command()
  for (const register of commands) register(program)
  expect(program.commands.map((command) => command.name())).toContain('toy')
})
