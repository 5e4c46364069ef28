import type { Table } from '../../../figures/types.ts'
import type { Database } from '../../../store/database.ts'
import {
  listQueryInputs,
  personaRecords,
  readAnswerText,
  readPersonaText,
  readResponseText,
} from '../../../store/inspection.ts'
import type { Run } from '../../../store/runs.ts'
import { findPool } from '../../../store/subjects.ts'
import { readRounds, type StoredRound } from '../../../store/trials.ts'
import { project2d } from '../../../statistics/projection.ts'
import { rougeScorer } from '../../../metrics/rouge/rouge.ts'
import { duelMethodNamed } from '../../../methods/method-choice.ts'
import { directMethods } from '../direct-methods.ts'
import { streamOf } from '../play/trial-driver.ts'
import { storedFeedback, storedTokenizer } from '../scores/results.ts'
import { diagnosticsByPool } from '../scores/cache.ts'
import { poolColumns, poolNotes } from '../tables/diagnostics.ts'
import { originOf, type VerdictOrigin } from '../verdicts.ts'
import { chooseTrial, type TrialPlace } from './trial-choice.ts'

interface TrialView {
  place: TrialPlace
  trialId: string
  seeds: number[]
  /** The start of each query's text. */
  queries: string[]
}

export interface Contender {
  /** Null for a response that no persona of the pool wrote. */
  persona: number | null
  personaText: string | null
  /** Null if it failed. */
  text: string | null
  rougeL: number | null
}

export interface QueryView extends TrialView {
  /** What the method does, if it is built in. A module's code is never loaded to read its results. */
  summary: string | null
  /** Only a model can be asked for its reasons. */
  judgedByModel: boolean
  /** From 1. */
  query: number
  input: string
  reference: string | null
  referenceSource: 'data' | 'model-written'
  rounds: (VerdictOrigin & {
    champion: Contender
    challenger: Contender
    championFirst: boolean
    verdict: StoredRound['verdict']
    /** That the champion is better, from a judge that reads probabilities. */
    chance: number | null
    cause: string | null
    returned: number
  })[]
  answer: Contender & { cause: string | null; similarity: number | null; win: number | null }
}

export interface PoolView extends TrialView {
  /** Why the pool could not be built. */
  cause: string | null
  keywords: string[]
  personas: { text: string; x: number; y: number; duels: number; wins: number; returned: number }[]
  diagnostics: Table
}

/** One query of one trial, round by round. */
export function queryView(db: Database, run: Run, wanted: Partial<TrialPlace> & { query?: number }): QueryView {
  const { trial, ...chosen } = chooseTrial(db, run.id, wanted)
  const queries = queryTitles(db, trial.subjectId)
  const query = Math.min(wanted.query ?? 1, queries.length)
  const { input, reference, referenceSource, responseSet, ...answer } = readAnswerText(db, trial.id, query - 1)!
  const tokenizer = storedTokenizer(db, run, chosen.place)
  const score = reference === null ? null : rougeScorer(reference, { stem: true, tokenizer })
  const contender = (persona: number): Contender => {
    const text = readResponseText(db, responseSet, persona)
    const rougeL = score && text !== null ? score(text).rougeL.f : null
    return { persona, personaText: readPersonaText(db, trial.poolId, persona), text, rougeL }
  }
  const personaText = answer.persona === null ? null : readPersonaText(db, trial.poolId, answer.persona)
  const feedback = storedFeedback(db, run)(chosen.place.condition)
  const stream = streamOf({ name: chosen.place.user }, trial)
  return {
    ...chosen,
    trialId: trial.id,
    summary:
      (duelMethodNamed(trial.method) ?? directMethods.find(({ name }) => name === trial.method))?.summary ?? null,
    judgedByModel: feedback.judge === 'model',
    queries,
    query,
    input,
    reference,
    referenceSource,
    rounds: readRounds(db, trial.id, query - 1).map((stored) => {
      const { championFirst, verdict, chance = null, cause, returned } = stored
      const [champion, challenger] = [stored.champion, stored.challenger].map(contender)
      const rougeL = (persona: number): number | null => (persona === stored.champion ? champion : challenger).rougeL
      const origin = originOf(stored, feedback, { stream, query: query - 1, rougeL })
      return { champion, challenger, championFirst, verdict, ...origin, chance, cause, returned }
    }),
    answer: { ...answer, persona: personaText === null ? null : answer.persona, personaText },
  }
}

/** A user's pool, with what one trial made of each persona. */
export function poolView(db: Database, run: Run, wanted: Partial<TrialPlace>): PoolView {
  const { trial, ...chosen } = chooseTrial(db, run.id, wanted)
  const { personas, keywords, cause } = findPool(db, trial.poolId)!
  const places = project2d(personas.map(({ embedding }) => embedding))
  const records = new Map(personaRecords(db, trial.id).map(({ persona, ...record }) => [persona, record]))
  const cells = diagnosticsByPool(db, run.id, [trial]).get(trial.poolId)!
  return {
    ...chosen,
    trialId: trial.id,
    queries: queryTitles(db, trial.subjectId),
    cause,
    keywords,
    personas: personas.map(({ text }, persona) => ({
      text,
      ...places[persona],
      ...(records.get(persona) ?? { duels: 0, wins: 0, returned: 0 }),
    })),
    diagnostics: { id: 'pool', title: 'Pool diagnostics', columns: poolColumns, rows: [{ cells }], notes: poolNotes },
  }
}

function queryTitles(db: Database, subjectId: string): string[] {
  return listQueryInputs(db, subjectId).map(({ input }) => input.slice(0, 90).toWellFormed())
}
