// A user's program. .ci/installed compiles it against the installed package's types, and runs it under the system's Node.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { openLab, type MethodModule } from 'persona-lab'

// @ts-expect-error A method needs its four functions.
export const incomplete: MethodModule = { name: 'incomplete', create: () => ({ best: () => 0 }) }

const require = createRequire(import.meta.url)
assert.equal(require('persona-lab').openLab, openLab)

await using lab = await openLab()
const printed = JSON.parse(readFileSync('run.json', 'utf8'))
assert.deepEqual(await lab.report(printed.run), printed)

const stages: string[] = []
const result = await lab.run(require.resolve('persona-lab/examples/method.yaml'), {
  onProgress: ({ stage }) => stages.push(stage),
})
// @ts-expect-error A result has its kind's keys only once the kind is known.
assert(result.methods)
assert(result.kind === 'duels' && result.status === 'finished' && stages.length > 0)
const patient = result.methods.find(({ label }) => label === 'patient')!
assert(patient.failures === 0 && patient.metrics.novelty.mean! > 0)

let answers = 0
for await (const row of lab.table<{ method: string; novelty: number | null }>(result.run, 'answers'))
  if (row.method === 'patient' && row.novelty !== null) answers++
assert.equal(answers, patient.answers)
assert((await lab.exportTable(result.run, 'preferences', 'preferences.parquet')).rows > 0)
