import { once } from 'node:events'
import type { Server } from 'node:net'

const portsPerWorker = 200
const firstPort = 20_000 + portsPerWorker * Number(process.env.VITEST_POOL_ID ?? 0)
let used = 0

/**
 * Each test worker has its own ports, below those that the system hands out. So the port of a server that a test has
 * stopped stays silent, and is free when that server comes back.
 */
export async function listenOnOwnPort(server: Server) {
  for (let tried = 0; tried < portsPerWorker; tried++) {
    const port = firstPort + (used++ % portsPerWorker)
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening')
      return port
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error
    }
  }
  throw new Error(`The ${portsPerWorker} ports from ${firstPort} are all in use.`)
}
