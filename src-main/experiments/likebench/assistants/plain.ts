import { replyRequest } from './chat.ts'
import { recallFacts } from './recall.ts'
import type { Assistant, AssistantContext } from './types.ts'

export function plainAssistant(context: AssistantContext): Assistant {
  return {
    answer: async (input) => ({
      reply: await context.speaker.text(replyRequest(context, input)),
      trace: {},
      generations: 1,
    }),
    recall: (dialogue) => recallFacts(context, dialogue),
  }
}
