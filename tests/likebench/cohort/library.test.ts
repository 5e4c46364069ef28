import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { InputError } from '../../../src-main/foundation/errors.ts'
import { loadCohort } from '../../../src-main/experiments/likebench/cohort/file.ts'
import {
  importCohort,
  keepCohort,
  listCohorts,
  openCohort,
} from '../../../src-main/experiments/likebench/cohort/library.ts'
import { cohortSchema } from '../../../src-main/experiments/likebench/cohort/schema.ts'
import { cliJson, startCli } from '../../support/cli.ts'
import { scratchFolder, scratchLab } from '../../support/scratch.ts'

const shipped = await loadCohort()
const { id, type, facets, style } = shipped.profiles[1]
const least = { id, type, facets, style, priors: [{ agenda: 'Say hello.' }] }

function fileWith(content: unknown, name = 'mine.json') {
  const file = path.join(scratchFolder(), name)
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content))
  return file
}

test('the shipped cohort survives export, import and export from the command line', async () => {
  const lab = ['--lab', scratchFolder()]
  const out = path.join(scratchFolder(), 'new folder', 'Our Cohort.json')
  await cliJson(['cohort', 'export', '--out', out, ...lab])
  const imported = await cliJson(['cohort', 'import', out, ...lab])
  expect(imported).toMatchObject({ name: 'our-cohort', profiles: 50, social: 25, sessions: 10 })
  expect(await cliJson(['cohort', 'export', 'our-cohort', ...lab])).toEqual(shipped)
  expect(await loadCohort(imported.file)).toEqual(shipped)
})

test('a bad file ends with status 2 and keeps nothing', async () => {
  const lab = scratchFolder()
  const file = fileWith({ profiles: [{ ...least, type: 'socail' }] })
  const { status, stderr } = await startCli(['cohort', 'import', file, '--lab', lab]).done
  expect([status, stderr]).toEqual([2, `${file}: profiles[0].type: "socail" is not known. Did you mean "social"?\n`])
  expect(readdirSync(lab)).not.toContain('cohorts')
})

test('YAML, letter case, quoted numbers and empty values give the same cohort as the clean file', async () => {
  const typed = {
    ...least,
    type: 'Anti Social',
    facets: { ...facets, trust: String(facets.trust) },
    name: '',
    summary: null,
    knowledge: null,
    style: { ...style, emoji: 'NEVER ' },
  }
  const clean = await loadCohort(fileWith({ profiles: [least] }))
  expect(clean.profiles[0]).toMatchObject(least)
  expect(await loadCohort(fileWith(stringify({ profiles: [typed] }), 'typed.yaml'))).toEqual(clean)
})

const callingBack = (session: number) => [
  { agenda: 'One.' },
  { agenda: 'Two.', callbacks: [{ session, topic: 'That.' }] },
]

test.each([
  [
    'a callback to its own session',
    [{ ...least, priors: callingBack(2) }],
    /priors\[1\].callbacks\[0\].session: .*not earlier/,
  ],
  ['a callback to a later session', [{ ...least, priors: callingBack(3) }], /session 2 cannot call back to session 3/],
  ['an id used twice', [least, least], /profiles\[1\].id: "p02" is also the id of profiles\[0\]/],
  ['an id that would break an address', [{ ...least, id: 'a/b' }], /profiles\[0\].id: has one of/],
  ['a level off the scale', [{ ...least, facets: { ...facets, trust: 0 } }], /facets.trust: .*from 1 to 5/],
  ['a missing facet', [{ ...least, facets: { ...facets, trust: undefined } }], /facets.trust: missing/],
  ['a mistyped key', [{ ...least, priors: [{ agenda: 'One.', callback: [] }] }], /Did you mean "callbacks"/],
  ['no priors', [{ ...least, priors: [] }], /priors: empty/],
  ['no profiles', [], /profiles: empty/],
  ['too many profiles', Array(1001).fill({}), /: profiles: too many. The limit is 1000.$/],
  ['too long a text', [{ ...least, summary: 'x'.repeat(4001) }], /summary: too long/],
])('%s is refused by name', async (_, profiles, message) => {
  const refusal = loadCohort(fileWith({ profiles }))
  await expect(refusal).rejects.toThrow(InputError)
  await expect(refusal).rejects.toThrow(message)
})

test('any value in any field is either refused or read into a cohort that reads again unchanged', async () => {
  const keys = Object.keys(shipped.profiles[0])
  const property = fc.property(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }), (key, value) => {
    const read = cohortSchema.safeParse({ profiles: [{ ...least, [key]: value }] })
    expect(read.data && cohortSchema.parse(JSON.parse(JSON.stringify(read.data)))).toEqual(read.data)
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('a taken name is overwritten only on request, and never the shipped one', async () => {
  const lab = scratchLab()
  const [first, second] = ['a', 'b'].map((each) => fileWith({ profiles: [{ ...least, id: each }] }))
  const nameOf = async (file: string, options = {}) => (await importCohort(lab, file, options)).name
  expect([await nameOf(first), await nameOf(first), await nameOf(second)]).toEqual(['mine', 'mine', 'mine-2'])
  expect((await openCohort(lab, 'mine')).profiles[0].id).toBe('a')
  expect(await nameOf(second, { replace: true })).toBe('mine')
  expect((await openCohort(lab, 'Mine')).profiles[0].id).toBe('b')
  expect(await nameOf(first, { name: 'Shipped', replace: true })).toBe('shipped-2')
  expect(await loadCohort()).toEqual(shipped)
})

test('a name is never a path', async () => {
  const lab = scratchLab()
  const entry = await keepCohort(lab, cohortSchema.parse({ profiles: [least] }), { name: '../up' })
  expect(entry.file).toBe(path.join(lab.folder, 'cohorts', 'up.json'))
  await expect(openCohort(lab, '../cohorts/up')).rejects.toThrow(/has no cohort/)
})

test('a spoiled file in the lab is reported, and hides no other cohort', async () => {
  const lab = scratchLab()
  mkdirSync(path.join(lab.folder, 'cohorts'))
  writeFileSync(path.join(lab.folder, 'cohorts', 'broken.json'), '{"profiles": [')
  await importCohort(lab, fileWith({ profiles: [least] }))
  const { cohorts, problems } = await listCohorts(lab)
  expect(cohorts.map(({ name }) => name)).toEqual(['shipped', 'mine'])
  expect(problems).toEqual([expect.stringMatching(/broken.json is not valid JSON/)])
})
