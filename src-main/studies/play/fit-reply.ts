import { InputError } from '../../foundation/errors.ts'
import type { Outcome } from '../../foundation/outcome.ts'
import { seedFor } from '../../foundation/random.ts'
import { quotationsOf } from '../../foundation/words.ts'
import type { ChatReply, TextCall } from '../../models/types.ts'

const tries = 3

/**
 * A reply that may be shown to a person, or null. Weak models sometimes write nothing, or recite the persona, which
 * would give it away. Such a reply is drawn again.
 */
export async function fitReply(
  writer: { generate(call: TextCall): Promise<Outcome<ChatReply>> },
  call: TextCall,
  persona: string | null,
  known: string,
): Promise<string | null> {
  // A persona built from someone's writing may quote it, and their own words are no secret from them.
  const secrets = new Set(quotationsOf(persona ?? '')).difference(new Set(quotationsOf(known)))
  for (let tried = 0; tried < tries; tried++) {
    const reply = await writer.generate(tried === 0 ? call : { ...call, seed: seedFor(call.seed, tried) })
    if (reply.status === 'failed' && reply.cause === 'context-overflow') {
      throw new InputError(
        `The prompt and its reply do not fit in the context of ${call.model}. Shorten the request, the personas or the longest reply.`,
      )
    }
    if (
      reply.status === 'ok' &&
      reply.value.text.trim() &&
      !quotationsOf(reply.value.text).some((quote) => secrets.has(quote))
    ) {
      return reply.value.text.trim() + (reply.value.finish === 'stop' ? '' : '…')
    }
  }
  return null
}
