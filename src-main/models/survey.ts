import { setTimeout as sleep } from 'node:timers/promises'
import { perOwner } from '../foundation/cache.ts'
import type { Lab } from '../store/lab.ts'
import type { Connection } from './http.ts'
import { askServer, type Server } from './servers.ts'

const graceMilliseconds = 3000
/** For a server that has already let this process wait in vain. */
const shortGraceMilliseconds = 250

const silent = perOwner<Lab, Set<string>>(() => new Set())

/**
 * Asks all servers at once. As soon as one has found something, those that have not said a word get only a few more
 * seconds. `ask` calls `heard` at a server's first answer.
 */
export async function survey<Found>(
  lab: Lab,
  servers: Server[],
  { seconds, signal }: { seconds: number; signal: AbortSignal },
  ask: (server: Server, connection: Connection, heard: () => void) => Promise<Found | undefined>,
): Promise<PromiseSettledResult<Found | undefined>[]> {
  const known = silent(lab)
  const found = Promise.withResolvers<void>()
  return Promise.allSettled(
    servers.map(async (server) => {
      const [patience, spoke] = [new AbortController(), new AbortController()]
      const grace = known.has(server.name) ? shortGraceMilliseconds : graceMilliseconds
      const giveUp = (): void => {
        known.add(server.name)
        patience.abort(new Error('accepts connections and does not answer'))
      }
      // The wait rejects only when it is called off.
      found.promise.then(() => sleep(grace, undefined, { signal: spoke.signal })).then(giveUp, () => undefined)
      const heard = (): void => {
        known.delete(server.name)
        spoke.abort()
      }
      try {
        const answer = await askServer(server, seconds, AbortSignal.any([signal, patience.signal]), (connection) =>
          ask(server, connection, heard),
        )
        if (answer !== undefined) found.resolve()
        return answer
      } finally {
        spoke.abort()
      }
    }),
  )
}
