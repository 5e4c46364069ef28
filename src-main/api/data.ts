import { z } from 'zod'
import { readingChoices } from '../datasets/entry.ts'
import { decisionFor, inspectData } from '../datasets/inspect.ts'
import { route } from '../foundation/route.ts'
import { inPool, task } from '../runs/tasks.ts'
import type { Lab } from '../store/lab.ts'

const reading = z.object({ path: z.string().min(1), ...readingChoices.shape })
type Reading = z.output<typeof reading>

export const dataTasks = {
  inspect: task('Reading the data', (_, { path, ...choices }: Reading) => inspectData(path, choices)),
  decide: task('Finding the data’s columns', (_, { path, ...choices }: Reading) => decisionFor(path, choices)),
}

export function dataRoutes(lab: Lab) {
  return {
    'data.inspect': route(reading, (input) => inPool(lab, dataTasks.inspect, input)),
    'data.decision': route(reading, (input) => inPool(lab, dataTasks.decide, input)),
  }
}
