import type { Moment } from '../../../store/conversations.ts'

/** What both sides saw of one turn. Profile, prior and scores have no place here. */
export interface Exchange {
  session: number
  message: string
  reply: string
}

export type Dialogue = readonly Exchange[]

/** The memory test follows the last session, and belongs to none. */
export const afterSessions: Moment = { session: 0, turn: 0 }

/** A turn whose message or reply failed never happened for either side. */
export function dialogueOf(
  turns: readonly { session: number; message: string | null; reply: string | null }[],
): Dialogue {
  return turns.flatMap(({ session, message, reply }) =>
    message === null || reply === null ? [] : [{ session, message, reply }],
  )
}

/** A longer dialogue's transcript starts with the shorter one's, which the server then has in its cache. */
export function transcriptOf(dialogue: Dialogue, speaker: string, withLastReply = true): string {
  if (dialogue.length === 0) return '(Nothing has been said yet.)'
  return dialogue
    .map(({ session, message, reply }, index) => {
      const heading = session === dialogue[index - 1]?.session ? '' : `Session ${session}\n`
      const answer = withLastReply || index < dialogue.length - 1 ? `\nAssistant: ${reply}` : ''
      return `${heading}${speaker}: ${message}${answer}`
    })
    .join('\n\n')
}
