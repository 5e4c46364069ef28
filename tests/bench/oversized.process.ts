import { InputError } from '../../src-main/foundation/errors.ts'
import { oversizedInputs } from './oversized-inputs.ts'

const [name, file, folder] = process.argv.slice(2)
const start = performance.now()
const refusal = await oversizedInputs[name].load(file, folder).then(
  () => null,
  (error: unknown) => {
    if (error instanceof InputError) return error.message
    throw error
  },
)
const milliseconds = performance.now() - start
console.log(JSON.stringify({ refusal, milliseconds, peakMB: process.resourceUsage().maxRSS / 1024 }))
