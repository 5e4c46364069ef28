import { z } from 'zod'
import { readingChoices } from '../datasets/entry.ts'
import { decisionFor, inspectData } from '../datasets/inspect.ts'
import { route } from './route.ts'

const reading = z.object({ path: z.string().min(1), ...readingChoices.shape })

export function dataRoutes() {
  return {
    'data.inspect': route(reading, ({ path, ...choices }) => inspectData(path, choices)),
    'data.decision': route(reading, ({ path, ...choices }) => decisionFor(path, choices)),
  }
}
