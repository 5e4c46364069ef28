import { z } from 'zod'
import { inspectData } from '../datasets/inspect.ts'
import { route } from './route.ts'

export function dataRoutes() {
  return {
    'data.inspect': route(z.object({ path: z.string().min(1) }), ({ path }) => inspectData(path)),
  }
}
