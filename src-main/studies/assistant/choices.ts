// The person's own choices, wherever they made them: to read, undo and export.
import { descending } from 'd3'
import type { Estimate } from '../../figures/types.ts'
import { InputError } from '../../foundation/errors.ts'
import { proportion } from '../../statistics/inference.ts'
import { readRequests, type Turn } from '../../store/assistant.ts'
import type { Database } from '../../store/database.ts'
import { readDuels, readQueries, readReplies, type Choice, type DuelKey } from '../../store/person.ts'
import { readDocument } from '../play/documents.ts'

interface Side {
  reply: string
  /** Null for the plain model. */
  persona: string | null
}

export interface MadeChoice {
  id: string
  time: string
  /** On a request typed under "Ask", on one that waited, or in a blind test. */
  kind: 'asked' | 'comparison' | 'test'
  earlier: Turn[]
  request: string
  left: Side
  right: Side
  choice: Exclude<Choice, 'skip'>
}

type Place = { duel?: DuelKey; pair?: number }

/** The latest first, without skips. */
function placedChoices(db: Database): (MadeChoice & Place)[] {
  const personas = readDocument(db, 'pool')?.personas ?? []
  const sidesOf = (
    replies: { arm: number; text: string | null }[],
    arms: number[],
  ): Pick<MadeChoice, 'left' | 'right'> => {
    const [left, right] = arms.map((arm) => ({
      reply: replies.find((reply) => reply.arm === arm)!.text!,
      persona: personas[arm] ?? null,
    }))
    return { left, right }
  }
  const asked = readQueries(db).flatMap(({ position: query, input, returned }) => {
    if (returned === null) return []
    const replies = readReplies(db, query)
    return readDuels(db, query).flatMap(({ round, champion, challenger, championLeft, choice, chosenAt }) => {
      if (choice === null || choice === 'skip') return []
      const sides = sidesOf(replies, championLeft ? [champion, challenger] : [challenger, champion])
      const about = { id: `asked-${query}-${round}`, time: chosenAt!, kind: 'asked' as const, earlier: [] }
      return { ...about, request: input, ...sides, choice, duel: { query, round } }
    })
  })
  const kept = readRequests(db).flatMap(({ purpose, earlier, input, replies, pairs }) =>
    pairs.flatMap(({ id, left, right, choice, chosenAt }) => {
      if (choice === null || choice === 'skip') return []
      const about = { id: `pair-${id}`, time: chosenAt!, kind: purpose, earlier }
      return { ...about, request: input, ...sidesOf(replies, [left, right]), choice, pair: id }
    }),
  )
  return [...asked, ...kept].toReversed().toSorted((a, b) => descending(a.time, b.time))
}

export function readChoices(db: Database): MadeChoice[] {
  return placedChoices(db).map(({ duel: _duel, pair: _pair, ...choice }) => choice)
}

export function findChoice(db: Database, id: string): Place {
  const found = placedChoices(db).find((choice) => choice.id === id)
  if (!found) throw new InputError('That choice is no longer stored, so nothing was undone.')
  return found
}

export interface TestTally {
  wins: number
  ties: number
  losses: number
  /** The assistant's share of the tests that had a winner. */
  share: Estimate
}

export function tallyTests(choices: MadeChoice[]): TestTally {
  const tests = choices.filter(({ kind }) => kind === 'test')
  const winners = tests.flatMap((test) => (test.choice === 'tie' ? [] : test[test.choice]))
  const wins = winners.filter(({ persona }) => persona !== null).length
  const share = proportion(wins, winners.length)
  return { wins, ties: tests.length - winners.length, losses: winners.length - wins, share }
}

export const exportForms = ['choices', 'preferences'] as const

/** JSON Lines, the oldest first. `preferences` has what DPO trainers read, and so no ties. */
export function exportChoices(db: Database, form: (typeof exportForms)[number]): string {
  const rows = readChoices(db)
    .toReversed()
    .flatMap((made): object | [] => {
      if (form === 'choices') return made
      if (made.choice === 'tie') return []
      const turn = (side: Side): Turn[] => [{ role: 'assistant', content: side.reply }]
      return {
        prompt: [...made.earlier, { role: 'user', content: made.request }],
        chosen: turn(made[made.choice]),
        rejected: turn(made.choice === 'left' ? made.right : made.left),
      }
    })
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('')
}
