// What every HTTP server of the lab has in common: it listens on loopback, and answers only the bearer of a token.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import type { IncomingHttpHeaders, Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { InputError, messageOf } from './errors.ts'

export const maxBodyMegabytes = 8

export interface Listener {
  port: number
  /** Also ends the requests under way. */
  close(): Promise<void>
}

/** Port 0 takes a free one. `advice` says what to do about a port that is taken. */
export async function listenOnLoopback(server: Server, port: number, advice: string): Promise<Listener> {
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new InputError(`Port ${port} cannot be used (${messageOf(error)}). ${advice}`)
  })
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}

/**
 * A foreign Host is a page whose name was rebound to loopback; a foreign Origin is another page calling us.
 * Any port will do, because an SSH tunnel may use another one at its near end.
 */
export function isLocalRequest({ host = '', origin }: IncomingHttpHeaders): boolean {
  return (
    /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host) && (origin === undefined || origin === `http://${host}`)
  )
}

export function newToken(): string {
  return randomBytes(24).toString('base64url')
}

export function bearsToken({ authorization = '' }: IncomingHttpHeaders, token: string): boolean {
  return timingSafeEqual(digest(authorization.replace(/^bearer +/i, 'Bearer ')), digest(`Bearer ${token}`))
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest()
}
