import { parseArgs } from 'node:util'
import { benchmarks } from './index.ts'

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true })
const names = Object.keys(benchmarks) as (keyof typeof benchmarks)[]
const unknown = positionals.filter((name) => !(name in benchmarks))
if (unknown.length > 0) {
  console.error(`No benchmark is called ${unknown.join(', ')}. Choose from: ${names.join(', ')}.`)
  process.exit(2)
}

const results: Record<string, Record<string, number | string>> = {}
for (const name of names.filter((candidate) => positionals.length === 0 || positionals.includes(candidate))) {
  console.error(`Measuring ${name}…`)
  try {
    results[name] = await benchmarks[name]()
  } catch (error) {
    results[name] = { error: String(error) }
    process.exitCode = 1
  }
  if (values.json) continue
  for (const [figure, value] of Object.entries(results[name])) {
    console.log(`${name}  ${figure}: ${typeof value === 'number' ? Number(value.toPrecision(4)) : value}`)
  }
}
if (values.json) console.log(JSON.stringify(results, null, 2))
