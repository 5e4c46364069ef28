import { z } from 'zod'
import { prompt } from '../../../foundation/prompts.ts'
import type { Fact } from '../../../store/conversations.ts'
import { afterSessions, type Dialogue } from '../play/dialogue.ts'
import { phrase, wordsFor } from '../play/phrase.ts'
import type { Request } from '../play/speaker.ts'
import { chatOf } from './chat.ts'
import type { AssistantContext } from './types.ts'

const tokensAroundFact = 24

export function recallRequest(
  { system, tokens }: Pick<AssistantContext, 'system' | 'tokens'>,
  dialogue: Dialogue,
  maxFacts: number,
): Request {
  const task = prompt('likebench/recall', { count: maxFacts, words: wordsFor(tokens.note) })
  return {
    step: 'recall',
    moment: afterSessions,
    dialogue,
    messages: (kept) => chatOf(system, kept, task),
    maxTokens: (maxFacts + 1) * (tokens.note + tokensAroundFact),
  }
}

/** What the assistant says it knows of the user, or null if the list failed. A repeated fact counts once. */
export async function recallFacts(
  context: AssistantContext,
  dialogue: Dialogue,
  maxFacts: number,
): Promise<Fact[] | null> {
  const fact = z.object({ fact: phrase(context.tokens.note), kind: z.enum(['explicit', 'implicit']) })
  const schema = z.object({ facts: z.array(fact).max(maxFacts) })
  const request = recallRequest(context, dialogue, maxFacts)
  const outcome = await context.speaker.structured(request, schema)
  if (outcome.status === 'failed') return null
  const facts = outcome.value.facts.map((entry) => ({
    ...entry,
    fact: context.speaker.whole(request, entry.fact, context.tokens.note),
  }))
  const alike = Map.groupBy(facts, (entry) => entry.fact.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''))
  return [...alike.values()].map(([first]) => first)
}
