import { z } from 'zod'
import { choices } from '../store/person.ts'
import { scalePoints } from '../studies/design.ts'
import type { Desk } from '../studies/desk.ts'
import { limits, writingText } from '../studies/play/course.ts'
import { nothing, route } from './route.ts'

export const withPassphrase = z.strictObject({ passphrase: z.string().max(1000) })

export const decision = z.strictObject({
  query: z.int().min(0),
  round: z.int().min(0),
  choice: z.enum(choices),
  milliseconds: z.number().min(0).nullable().default(null),
  shownBefore: z.boolean().default(false),
})

const answer = z.union([z.int().min(1).max(scalePoints), z.string().trim().max(limits.answer)]).nullable()

/** All that a participant's window can call. Only `view` returns anything. */
export function participantRoutes(desk: Desk) {
  const open = 'participant'
  return {
    'participant.view': route(nothing, desk.view, open),
    'participant.consent': route(nothing, desk.consent, open),
    'participant.write': route(
      z.strictObject({ text: writingText }),
      ({ text }) => desk.act((visit) => visit.giveWriting(text)),
      open,
    ),
    'participant.choose': route(decision, (input) => desk.act((visit) => visit.sitting.choose(input)), open),
    'participant.retry': route(
      nothing,
      () => desk.act(({ sitting }) => (sitting.scene.stage === 'problem' ? sitting.playOn() : undefined)),
      open,
    ),
    'participant.answer': route(
      z.strictObject({ answers: z.array(answer).max(100) }),
      ({ answers }) => desk.act((visit) => visit.answer(answers)),
      open,
    ),
    'participant.withdraw': route(nothing, desk.withdraw, open),
    'participant.unlock': route(withPassphrase, ({ passphrase }) => desk.unlock(passphrase), open),
    'participant.leave': route(withPassphrase, ({ passphrase }) => desk.leave(passphrase), open),
  }
}
