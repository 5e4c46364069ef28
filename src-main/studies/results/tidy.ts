import type { Report } from '../../figures/types.ts'
import type { Design } from '../design.ts'
import type { PairRecord, ParticipantRecord } from './records.ts'

/** What an export holds beyond the default. */
export interface Disclosure {
  /** Writing and written answers, and the replies and personas, which may echo the writing. */
  text?: boolean
  /** Clock times, and durations to the millisecond instead of the second. */
  times?: boolean
}

type Row = Report['tidy'][number]

/** One row per pair and per closing question. */
export function tidyRows(design: Design, records: ParticipantRecord[], disclosure: Disclosure): Row[] {
  return records.flatMap((record) => {
    const person = {
      participant: record.code,
      role: record.role,
      version: record.version,
      order: record.conditions.join(' > '),
      pool: record.pool,
      ...(disclosure.times && { consentedAt: record.consentedAt }),
    }
    const answers = design.questions.flatMap(({ kind, text }, index): Row[] =>
      kind === 'scale' || disclosure.text
        ? [{ phase: 'closing', question: text, answer: record.answers[index] ?? null }]
        : [],
    )
    const writing =
      disclosure.text && record.writing
        ? [{ phase: 'writing', question: design.writingQuestion, answer: record.writing }]
        : []
    return [...record.pairs.map((pair) => pairRow(pair, disclosure)), ...answers, ...writing].map((row) => ({
      ...person,
      ...row,
    }))
  })
}

function pairRow(pair: PairRecord, { text, times }: Disclosure): Row {
  const seconds = (milliseconds: number | null): number | null =>
    milliseconds === null ? null : times ? Math.round(milliseconds) / 1000 : Math.round(milliseconds / 1000)
  const winners =
    pair.phase === 'test'
      ? { champion: 'adapted', challenger: 'naive' }
      : { champion: 'champion', challenger: 'challenger' }
  const outcomes = { ...winners, tie: 'tie', none: pair.choice === 'skip' ? 'skipped' : 'failed' }
  return {
    phase: pair.phase,
    condition: pair.condition,
    block: pair.block + 1,
    query: pair.query + 1,
    prompt: pair.request,
    queryGenerations: pair.generations,
    round: pair.round + 1,
    championSide: pair.championLeft ? 'left' : 'right',
    choice: pair.choice,
    outcome: outcomes[pair.verdict!],
    judge: pair.judged,
    showings: pair.showings,
    responseSeconds: seconds(pair.choiceMilliseconds),
    waitSeconds: seconds(pair.waitMilliseconds),
    ...(times && { chosenAt: pair.chosenAt }),
    ...(text && { left: pair.left, right: pair.right, leftPersona: pair.leftPersona, rightPersona: pair.rightPersona }),
  }
}
