import { z } from 'zod'
import { createObject } from '../../../foundation/modules/calls.ts'
import { asFailure, ModuleFailure, type Expected } from '../../../foundation/modules/failure.ts'
import type { LoadedModule } from '../../../foundation/modules/load.ts'
import type { Outcome } from '../../../foundation/outcome.ts'
import type { Moment } from '../../../store/conversations.ts'
import { afterSessions } from '../play/dialogue.ts'
import { firstFacts, looseFacts } from './recall.ts'
import type { Assistant, ExternalContext } from './types.ts'

const expectedReply = { schema: z.string().trim().min(1).max(100_000), words: 'a text' }
const expectedFacts = { schema: looseFacts, words: 'a list of texts, or of { fact, kind }' }

/** The user's own code. Where `create` fails, so does every turn. */
export async function moduleAssistant(
  context: ExternalContext,
  module: LoadedModule,
  signal: AbortSignal,
): Promise<Assistant> {
  const { conversation, onIncident } = context
  const created = await createObject(module, { conversation }, { needs: ['reply'], signal }).catch(asFailure)
  const object = created instanceof ModuleFailure ? undefined : created

  async function call<Value>(
    step: 'reply' | 'recall',
    moment: Moment,
    args: object[],
    expected: Expected<Value>,
  ): Promise<Outcome<Value>> {
    const value = object ? await object.call(step, args, expected).catch(asFailure) : (created as ModuleFailure)
    if (!(value instanceof ModuleFailure)) return { status: 'ok', value }
    onIncident({ ...moment, step, kind: 'module-failed', detail: value.message })
    return { status: 'failed', cause: 'module-failed', detail: value.message }
  }

  return {
    async answer({ moment, message }) {
      const said = await call('reply', moment, [{ session: moment.session, turn: moment.turn, message }], expectedReply)
      return {
        reply: said.status === 'ok' ? { status: 'ok', value: { text: said.value, finish: 'stop' } } : said,
        trace: { conversation },
        generations: 1,
      }
    },
    async recall() {
      if (object && !object.has('recall')) {
        onIncident({ ...afterSessions, step: 'recall', kind: 'not-tested', detail: 'The module has no recall().' })
        return null
      }
      const listed = await call('recall', afterSessions, [], expectedFacts)
      return listed.status === 'ok' ? firstFacts(listed.value, context) : null
    },
    close: () => object?.close(),
  }
}
