import { sort } from 'd3'
import type { Outcome } from '../../../foundation/outcome.ts'
import { prompt } from '../../../foundation/prompts.ts'
import { dot } from '../../../foundation/vectors.ts'
import { unlessRefused } from '../../../models/refused-text.ts'
import type { Moment } from '../../../store/conversations.ts'
import { afterSessions, type Dialogue } from '../play/dialogue.ts'
import type { Step } from '../play/speaker.ts'
import { replyRequest } from './chat.ts'
import { historyOf } from './history.ts'
import { recallFacts, recallTask } from './recall.ts'
import type { Assistant, AssistantContext, RememberedMessage } from './types.ts'

/**
 * The baseline for assistants with a memory of their own. It keeps the person's messages, and of those that are no
 * longer in its history, it reads the `count` nearest to each new one. The memory test gets one for each fact asked for.
 */
export function retrievalAssistant(context: AssistantContext, count: number): Assistant {
  const { gateway, owner, embedder, onIncident } = context.pool
  const call = { owner, purpose: 'embedding', model: embedder }

  /** In the order in which they were said. */
  async function nearest(stored: RememberedMessage[], query: string, most: number): Promise<RememberedMessage[]> {
    if (stored.length <= most) return stored
    const vectors = await gateway.embed({ ...call, texts: stored.map(({ message }) => message) })
    const [target] = await gateway.embed({ ...call, texts: [query], areQueries: true })
    const best = sort(stored.keys(), (index) => -dot(vectors[index], target)).slice(0, most)
    return stored.filter((_, index) => best.includes(index))
  }

  async function retrieve(
    step: Step,
    moment: Moment,
    dialogue: Dialogue,
    query: string,
  ): Promise<Outcome<RememberedMessage[]>> {
    const older = dialogue.slice(0, dialogue.length - historyOf(context.history, dialogue, moment).length)
    const stored = older.map(({ session, message }) => ({ session, message }))
    const found = await unlessRefused(nearest(stored, query, step === 'recall' ? context.maxFacts : count))
    if (found.status === 'failed') onIncident({ ...moment, step, kind: found.cause, detail: found.detail })
    return found
  }

  return {
    async answer(input) {
      const found = await retrieve('reply', input.moment, input.dialogue, input.message)
      if (found.status === 'failed') return { reply: found, trace: {}, generations: 0 }
      const reply = await context.speaker.text(replyRequest(context, input, withMemories(found.value)))
      return { reply, trace: { memories: found.value }, generations: 1 }
    },
    async recall(dialogue) {
      const found = await retrieve('recall', afterSessions, dialogue, recallTask(context).question)
      return found.status === 'failed' ? null : recallFacts(context, dialogue, withMemories(found.value))
    },
  }
}

function withMemories(found: RememberedMessage[]): (message: string) => string {
  const memories = found.map(({ session, message }) => `Session ${session}: ${message}`).join('\n')
  return (message) => (found.length === 0 ? message : prompt('likebench/with-memories', { memories, message }))
}
