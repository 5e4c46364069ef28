import { z } from 'zod'
import { choices } from '../store/person.ts'
import { scalePoints } from '../studies/design.ts'
import type { ParticipantMode } from '../studies/participant-mode.ts'
import { draftText, limits, writingText } from '../studies/play/protocol.ts'
import { normalCode } from '../studies/privacy/codes.ts'
import { nothing, route } from '../foundation/route.ts'

export const withPassphrase = z.strictObject({ passphrase: z.string().max(1000) })

export const passphraseChange = withPassphrase.extend({ newPassphrase: withPassphrase.shape.passphrase })

export const decision = z.strictObject({
  query: z.int().min(0),
  round: z.int().min(0),
  choice: z.enum(choices),
  milliseconds: z.number().min(0).nullable().default(null),
  shownBefore: z.boolean().default(false),
})

const participantCode = z.string().transform(normalCode)
/** Optional for programs only: see `Callers`. */
const named = { code: participantCode.optional() }

const answersOf = (text: z.ZodString) => z.array(z.union([z.int().min(1).max(scalePoints), text]).nullable()).max(100)

/** All that a participant's window can call. Only `identify` and `view` return anything. */
export function participantRoutes(mode: ParticipantMode) {
  const open = 'participant'
  return {
    'participant.identify': route(nothing, mode.identify, open),
    'participant.view': route(z.object(named), ({ code }) => mode.view(code), open),
    'participant.consent': route(
      z.object({ ...named, text: z.string().optional() }),
      ({ code, text }) => mode.consent(code, text),
      open,
    ),
    'participant.saveDraft': route(
      z.strictObject({
        code: participantCode,
        writing: draftText.optional(),
        answers: answersOf(draftText).optional(),
      }),
      ({ code, ...draft }) => mode.act(code, (participation) => participation.saveDraft(draft)),
      open,
    ),
    'participant.write': route(
      z.strictObject({ ...named, text: writingText }),
      ({ code, text }) => mode.act(code, (participation) => participation.giveWriting(text)),
      open,
    ),
    'participant.choose': route(
      decision.extend(named),
      ({ code, ...input }) => mode.act(code, (participation) => participation.elicitation.choose(input)),
      open,
    ),
    'participant.retry': route(
      z.object(named),
      ({ code }) =>
        mode.act(code, ({ elicitation }) => (elicitation.state.stage === 'problem' ? elicitation.playOn() : undefined)),
      open,
    ),
    'participant.answer': route(
      z.strictObject({ ...named, answers: answersOf(z.string().trim().max(limits.answer)) }),
      ({ code, answers }) => mode.act(code, (participation) => participation.answer(answers)),
      open,
    ),
    'participant.withdraw': route(z.object(named), ({ code }) => mode.withdraw(code), open),
    // These two are the researcher's, who proves it by the passphrase.
    'participant.unlock': route(withPassphrase, ({ passphrase }) => mode.unlock(passphrase), open),
    'participant.leave': route(withPassphrase, ({ passphrase }) => mode.leave(passphrase), open),
  }
}
