import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { loadSpec, parseSpec, readSpecFile, saveSpec } from '../../src-main/runs/spec.ts'
import { startCli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

const specs = path.join(packageFolder, 'specs')
const base = { kind: 'duels', data: { bank: 'bank.json' } }

test.each(readdirSync(specs).filter((name) => name.endsWith('.yaml')))(
  '%s is valid, and stays the same when parsed again',
  async (name) => {
    const spec = await loadSpec(path.join(specs, name))
    expect(parseSpec(JSON.parse(JSON.stringify(spec)), name)).toEqual(spec)
  },
)

test.each([
  [{ roundz: 3 }, /roundz.*rounds/],
  [{ kind: 'duel' }, /kind.*duels/],
  [{ methods: ['idtap'] }, /methods\[0\].*id-tap/],
  [{ methods: [{ name: 'id-tap', warmstart: false }] }, /warmstart.*warmStart/],
  [{ methods: ['id-tap', 'id-tap'] }, /Two methods are called "id-tap"/],
  [{ methods: ['persona-agent'] }, /needs a live model/],
  [{ data: { file: 'a.csv' }, methods: ['oracle'] }, /banks only/],
  [{ data: {} }, /either "bank" or "file"/],
  [{ data: undefined }, /data/],
  [{ feedback: { flip: 15 } }, /feedback\.flip/],
  [{ seeds: [1, 1] }, /listed twice/],
  [{ sweep: { personas: { count: [4, 8] } } }, /fixed pool/],
])('%j is refused with its cause', (change, message) => {
  expect(() => parseSpec({ ...base, ...change }, 'spec.yaml')).toThrow(message)
})

test('an ablation without a label is named by what it changes', () => {
  const spec = parseSpec({ ...base, methods: ['id-tap', { name: 'id-tap', warmStart: false }] }, 'spec')
  expect(spec).toMatchObject({ methods: [{ label: 'id-tap' }, { label: 'id-tap (warmStart: false)' }] })
})

test('paths are relative to the spec, when read and when saved', async () => {
  const folder = scratchFolder()
  writeFileSync(path.join(folder, 'a.yaml'), 'kind: duels\ndata: { bank: data/bank.json }\n')
  const spec = await readSpecFile(path.join(folder, 'a.yaml'))
  expect(spec).toEqual({ kind: 'duels', data: { bank: path.join(folder, 'data', 'bank.json') } })
  await saveSpec(path.join(folder, 'copies', 'b.yaml'), spec)
  expect(readFileSync(path.join(folder, 'copies', 'b.yaml'), 'utf8')).toContain('bank: ../data/bank.json')
})

const clean =
  'kind: duels\ndata: { bank: b.json, users: 4 }\nmethods:\n  - naive\n  - { name: id-tap, warmStart: false }\n'

test.each([
  ['old Mac line ends', clean.replaceAll('\n', '\r')],
  ['a Markdown fence', `\`\`\`yaml\n${clean}\`\`\`\n`],
  ['a comment line', `// my run\n${clean}`],
  ['no-break spaces', clean.replace('kind: ', 'kind:\u00a0').replaceAll('  - ', '\u00a0\u00a0-\u00a0')],
  ['another letter case', clean.replace('duels', 'Duels').replace('naive', 'Naive').replace('id-tap', 'ID-TAP')],
  ['values as text', clean.replace('4', '"4"').replace('false', 'No')],
])('a spec with %s reads as the clean one', async (_, text) => {
  const folder = scratchFolder()
  writeFileSync(path.join(folder, 'clean.yaml'), clean)
  writeFileSync(path.join(folder, 'typed.yaml'), text)
  expect(await readSpecFile(path.join(folder, 'typed.yaml'))).toEqual(
    await readSpecFile(path.join(folder, 'clean.yaml')),
  )
})

test('a number that may mean two things is refused', async () => {
  const file = path.join(scratchFolder(), 'spec.yaml')
  writeFileSync(file, `${clean}rounds: "1.000"\n`)
  await expect(loadSpec(file)).rejects.toThrow(/rounds: expected a number/)
})

test('a bad spec exits with 2, naming the file and the field, with no stack', async () => {
  const folder = scratchFolder()
  writeFileSync(path.join(folder, 'bad.yaml'), 'kind: duels\ndata: { bank: bank.json }\nrounds: many\n')
  const { status, stderr } = await startCli(['run', path.join(folder, 'bad.yaml'), '--lab', folder]).done
  expect(status).toBe(2)
  expect(stderr).toMatch(/bad\.yaml: rounds/)
  expect(stderr).not.toMatch(/^\s+at /m)
})
