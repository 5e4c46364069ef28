import type { IncomingHttpHeaders } from 'node:http'
import type { Audience } from '../api/dispatch.ts'
import { bearsToken, newToken } from '../foundation/loopback.ts'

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
    audienceOf(headers) {
      const holds = (token: string): boolean => bearsToken(headers, token)
      if (participantToken === null) return holds(researcherToken) ? 'researcher' : null
      // The browser's history may still offer the researcher's link, so for now that link opens no more than this tab.
      return holds(participantToken) || holds(researcherToken) ? 'participant' : null
    },
    admitParticipant: () => (participantToken = newToken()),
    dismissParticipant: () => void (participantToken = null),
  }
}
