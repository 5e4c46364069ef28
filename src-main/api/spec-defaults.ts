import { z } from 'zod'
import { parseSpec } from '../runs/spec.ts'
import { route } from './route.ts'

export function specDefaultRoutes() {
  return {
    /** The least spec of each kind with its defaults filled in, for a form to show in its empty fields. */
    'specs.defaults': route(z.object({}), () => ({
      // The sweep brings out the default judge model, and leaves the default feedback as it is.
      duels: parseSpec(
        { kind: 'duels', data: { file: 'any' }, sweep: { feedback: { judge: ['model'] } } },
        'The defaults',
      ),
      likebench: parseSpec({ kind: 'likebench', assistants: [{ model: 'any', mode: 'duels' }] }, 'The defaults'),
    })),
  }
}
