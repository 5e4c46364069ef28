import { range } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import { seedFor } from '../../foundation/random.ts'
import type { Gateway, TextCall } from '../../models/types.ts'

const tries = 3
const quotedWords = 8

/**
 * A reply that may be shown to a person, or null. Weak models sometimes write nothing, or recite the persona, which
 * would give it away. Such a reply is drawn again.
 */
export async function fitReply(
  gateway: Gateway,
  call: TextCall,
  persona: string | null,
  known: string,
): Promise<string | null> {
  // A persona built from someone's writing may quote it, and their own words are no secret from them.
  const secrets = phrasesOf(persona ?? '').difference(phrasesOf(known))
  for (let tried = 0; tried < tries; tried++) {
    const reply = await gateway.generate(tried === 0 ? call : { ...call, seed: seedFor(call.seed, tried) })
    if (reply.status === 'failed' && reply.cause === 'context-overflow') {
      throw new InputError(
        `The prompt and its reply do not fit in the context of ${call.model}. Shorten the request, the personas or the longest reply.`,
      )
    }
    if (reply.status === 'ok' && secrets.isDisjointFrom(phrasesOf(reply.value.text))) {
      return reply.value.text.trim() + (reply.value.finish === 'stop' ? '' : '…')
    }
  }
  return null
}

function phrasesOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  return new Set(
    range(words.length - quotedWords + 1).map((start) => words.slice(start, start + quotedWords).join(' ')),
  )
}
