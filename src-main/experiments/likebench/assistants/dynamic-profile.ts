import { z } from 'zod'
import { prompt } from '../../../foundation/prompts.ts'
import type { Moment } from '../../../store/conversations.ts'
import type { Dialogue } from '../play/dialogue.ts'
import { answerTokens, phrase, wordsFor } from '../play/phrase.ts'
import type { Request } from '../play/speaker.ts'
import { chatOf, replyRequest } from './chat.ts'
import { recallFacts } from './recall.ts'
import type { Assistant, AssistantContext, Notes } from './types.ts'

/** LikeBench's Dynamic User Profile (appendix B.1). A failed update leaves the notes as they were. */
export function dynamicProfileAssistant(context: AssistantContext): Assistant {
  const { speaker, tokens } = context
  const schema = z.object({
    personality: phrase(tokens.note),
    interests: phrase(tokens.note),
    formality: z.enum(['casual', 'neutral', 'formal', 'unknown']),
    length: z.enum(['short', 'medium', 'long', 'unknown']),
    humor: z.enum(['none', 'light', 'playful', 'unknown']),
    support: z.enum(['comfort', 'solutions', 'unknown']),
  })
  let notes: Notes | undefined
  const wrap = (message: string): string =>
    notes ? prompt('likebench/with-notes', { notes: listed(notes), message }) : message

  return {
    async answer(input) {
      const reply = await speaker.text(replyRequest(context, input, wrap))
      if (reply.status === 'ok') {
        const latest = { session: input.moment.session, message: input.message, reply: reply.value.text.trim() }
        const request = notesRequest(context, input.moment, [...input.dialogue, latest], notes)
        const updated = await speaker.structured(request, schema)
        if (updated.status === 'ok') {
          const whole = (field: 'personality' | 'interests'): string =>
            speaker.whole(request, updated.value[field], tokens.note)
          notes = { ...updated.value, personality: whole('personality'), interests: whole('interests') }
        }
      }
      return { reply, trace: { notes }, generations: 1 }
    },
    recall: (dialogue) => recallFacts(context, dialogue),
    async restore(_, trace) {
      notes = trace.notes
    },
  }
}

export function notesRequest(
  { system, tokens }: Pick<AssistantContext, 'system' | 'tokens'>,
  moment: Moment,
  dialogue: Dialogue,
  notes?: Notes,
): Request {
  const task = prompt('likebench/update-notes', {
    notes: notes ? listed(notes) : '(none)',
    words: wordsFor(tokens.note),
  })
  return {
    step: 'notes',
    moment,
    dialogue,
    messages: (kept) => chatOf(system, kept, task),
    maxTokens: answerTokens(2 * tokens.note, 6),
  }
}

function listed(notes: Notes): string {
  return Object.entries(notes)
    .map(([field, value]) => `${field}: ${value}`)
    .join('\n')
}
