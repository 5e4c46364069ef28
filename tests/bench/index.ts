import { memory } from './memory.ts'

export const benchmarks = { memory }
