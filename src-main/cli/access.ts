import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'
import type { Audience } from '../api/dispatch.ts'

export interface Access {
  researcherToken: string
  audienceOf(headers: IncomingHttpHeaders): Audience | null
  /** Returns the token that the participant's tab holds instead of the researcher's. */
  admitParticipant(): string
  dismissParticipant(): void
}

export function createAccess(): Access {
  const researcherToken = newToken()
  let participantToken: string | null = null
  return {
    researcherToken,
    audienceOf({ authorization = '' }) {
      const holds = (token: string): boolean => timingSafeEqual(digest(authorization), digest(`Bearer ${token}`))
      if (participantToken === null) return holds(researcherToken) ? 'researcher' : null
      // The browser's history may still offer the researcher's link, so for now that link opens no more than this tab.
      return holds(participantToken) || holds(researcherToken) ? 'participant' : null
    },
    admitParticipant: () => (participantToken = newToken()),
    dismissParticipant: () => void (participantToken = null),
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

function newToken(): string {
  return randomBytes(24).toString('base64url')
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest()
}
