import { replyRequest } from './chat.ts'
import type { Assistant, AssistantContext } from './types.ts'

export function plainAssistant(context: AssistantContext): Assistant {
  return {
    answer: async (cue) => ({
      reply: await context.speaker.text(replyRequest(context, cue)),
      trace: {},
      generations: 1,
    }),
    restore: () => Promise.resolve(),
  }
}
