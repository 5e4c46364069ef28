import { range } from 'd3'
import { z } from 'zod'
import { hashOf } from '../foundation/hash.ts'
import type { Outcome } from '../foundation/outcome.ts'
import { prompt, type PromptName } from '../foundation/prompts.ts'
import { randomFor, seedFor, shuffled } from '../foundation/random.ts'
import type { Gateway, TextCall } from '../models/types.ts'
import { formatHistory } from './history.ts'
import type { Pool, PoolRequest } from './types.ts'

/** Every 15th rephrased persona starts again from the history, which limits drift (ID-TAP, appendix B.2). */
export const chainLength = 15
const attempts = 3

const keywordList = z.object({ keywords: z.array(z.string().min(1).max(30)).min(10).max(20) })

/**
 * Resumable through the gateway's store. Persona i does not depend on the pool's size, so a larger pool starts with
 * the smaller one.
 */
export async function buildPool(
  gateway: Gateway,
  request: PoolRequest,
  onPersona?: () => void,
): Promise<Outcome<Pool>> {
  const history = formatHistory(request.history)
  const listed = await gateway.structured(
    { ...poolCall(request, 'keywords', 0, prompt('personas/keywords', { history })), maxTokens: 400 },
    keywordList,
  )
  if (listed.status === 'failed') return listed
  const keywords = [...new Set(listed.value.keywords.map((word) => word.trim().toLowerCase()))].filter(Boolean)
  const themes = shuffled(keywordGroups(keywords), randomFor('themes', request.owner))

  const texts: string[] = request.own ?? []
  const promptFor = (index: number): string => {
    if (request.construction === 'keywords' && index > 0) {
      return prompt('personas/emphasis', { history, themes: themes[(index - 1) % themes.length].join(', ') })
    }
    return index % chainLength === 0
      ? prompt('personas/summary', { history })
      : prompt('personas/rephrase', { persona: texts[index - 1] })
  }
  // The chains advance side by side, one link a wave. Keyword personas depend on none, and are one wave.
  const waves = request.own ? 0 : request.construction === 'rephrase' ? chainLength : 1
  for (let wave = 0; wave < waves; wave++) {
    const outcomes = await Promise.all(
      range(wave, request.count, waves).map(async (index) => {
        const outcome = await writePersona(gateway, poolCall(request, 'persona', index, promptFor(index)))
        if (outcome.status === 'ok') texts[index] = outcome.value
        onPersona?.()
        return outcome
      }),
    )
    const failure = outcomes.find((outcome) => outcome.status === 'failed')
    if (failure) return failure
  }

  const embeddings = await gateway.embed({
    // All users share the user's own personas, which are embedded once.
    owner: request.own ? `pool:${hashOf(texts)}` : request.owner,
    purpose: 'embedding',
    model: request.models.embedder,
    texts,
  })
  return {
    status: 'ok',
    value: { keywords, personas: texts.map((text, index) => ({ text, embedding: embeddings[index] })) },
  }
}

function poolCall(request: PoolRequest, purpose: string, index: number, content: string): TextCall {
  return {
    owner: request.owner,
    purpose,
    model: request.models.generator,
    messages: [{ role: 'user', content }],
    seed: seedFor(purpose, request.owner, index),
    temperature: 0.8,
    maxTokens: request.tokens,
  }
}

/** One empty reply among hundreds must not cost the pool. */
async function writePersona(gateway: Gateway, call: TextCall): Promise<Outcome<string>> {
  for (let attempt = 1; ; attempt++) {
    const outcome = await gateway.generate(attempt === 1 ? call : { ...call, seed: seedFor(call.seed, attempt) })
    if (outcome.status === 'ok') return { status: 'ok', value: outcome.value.text.trim() }
    if (outcome.cause === 'context-overflow' || attempt === attempts) return outcome
  }
}

/** Every pair and triple. */
function keywordGroups(keywords: string[]): string[][] {
  const groups = keywords.flatMap((first, i) =>
    keywords
      .slice(i + 1)
      .flatMap((second, j) => [[first, second], ...keywords.slice(i + j + 2).map((third) => [first, second, third])]),
  )
  return groups.length > 0 ? groups : [keywords]
}

export const poolPrompts: PromptName[] = [
  'personas/emphasis',
  'personas/keywords',
  'personas/rephrase',
  'personas/summary',
]
