import { z } from 'zod'
import { prompt } from '../../../foundation/prompts.ts'
import type { Fact } from '../../../store/conversations.ts'
import { afterSessions, type Dialogue } from '../play/dialogue.ts'
import { phrase, wordsFor } from '../play/phrase.ts'
import type { Request } from '../play/speaker.ts'
import { chatOf } from './chat.ts'
import { historyOf } from './history.ts'
import type { AssistantContext, ExternalContext } from './types.ts'

const tokensAroundFact = 24

const factKind = z.enum(['explicit', 'implicit'])

/** As an external assistant may list them, since no schema binds it. A fact of no kind is explicit. */
export const looseFacts: z.ZodType<Fact[]> = z.array(
  z.preprocess(
    (entry) => (typeof entry === 'string' ? { fact: entry } : entry),
    z.object({
      fact: z.string().trim().min(1).max(2000),
      kind: z.string().trim().toLowerCase().pipe(factKind).default('explicit'),
    }),
  ),
)

type Limits = Pick<AssistantContext, 'tokens' | 'maxFacts'>

/** The memory test's question, and the cap on its answer. */
export function recallTask({ tokens, maxFacts }: Limits): { question: string; maxTokens: number } {
  return {
    question: prompt('likebench/recall', { count: maxFacts, words: wordsFor(tokens.note) }),
    maxTokens: (maxFacts + 1) * (tokens.note + tokensAroundFact),
  }
}

export function factList({ tokens, maxFacts }: Limits): z.ZodType<{ facts: Fact[] }> {
  return z.object({ facts: z.array(z.object({ fact: phrase(tokens.note), kind: factKind })).max(maxFacts) })
}

export function recallRequest(
  context: Limits & Pick<AssistantContext, 'system' | 'history'>,
  dialogue: Dialogue,
  wrap: (question: string) => string = (text) => text,
): Request {
  const { question, maxTokens } = recallTask(context)
  return {
    step: 'recall',
    moment: afterSessions,
    dialogue: historyOf(context.history, dialogue, afterSessions),
    messages: (kept) => chatOf(context.system, kept, wrap(question)),
    maxTokens,
  }
}

/** What a built-in assistant says it knows of the user, or null if the list failed. */
export async function recallFacts(
  context: AssistantContext,
  dialogue: Dialogue,
  wrap?: (question: string) => string,
): Promise<Fact[] | null> {
  const request = recallRequest(context, dialogue, wrap)
  const outcome = await context.speaker.structured(request, factList(context))
  if (outcome.status === 'failed') return null
  return distinctFacts(
    outcome.value.facts.map((entry) => ({
      ...entry,
      fact: context.speaker.whole(request, entry.fact, context.tokens.note),
    })),
  )
}

/** A repeated fact counts once. */
function distinctFacts(facts: Fact[]): Fact[] {
  const alike = Map.groupBy(facts, (entry) => entry.fact.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''))
  return [...alike.values()].map(([first]) => first)
}

/** Nothing holds an external assistant to the limit, so what it lists beyond that is left out. */
export function firstFacts(facts: Fact[], { maxFacts, onIncident }: ExternalContext): Fact[] {
  const distinct = distinctFacts(facts)
  if (distinct.length > maxFacts) {
    const detail = `It listed ${distinct.length} facts, of which the first ${maxFacts} count.`
    onIncident({ ...afterSessions, step: 'recall', kind: 'cut-short', detail })
  }
  return distinct.slice(0, maxFacts)
}
