import { median } from 'd3'
import { mean } from '../../statistics/inference.ts'
import type { Selection } from '../../figures/types.ts'
import { outcomes } from '../../methods/query-record.ts'
import type { PairRecord, ParticipantRecord } from './records.ts'

/** One participant's value, or null where their pairs do not define it. */
export type Measure = (pairs: PairRecord[]) => number | null

/** A tie is half. Skips and failures are no score. */
export const championShare: Measure = (pairs) =>
  mean(pairs.flatMap(({ verdict }) => (verdict === null || verdict === 'none' ? [] : outcomes[verdict])))

const isSide = (choice: string | null): boolean => choice === 'left' || choice === 'right'

export const leftShare: Measure = (pairs) =>
  mean(pairs.flatMap(({ choice }) => (isSide(choice) ? Number(choice === 'left') : [])))

/** Of the pairs on which both the person and the model judge chose a side. */
export const agreementShare: Measure = (pairs) =>
  mean(pairs.flatMap(({ choice, judged }) => (isSide(choice) && isSide(judged) ? Number(choice === judged) : [])))

export type Timing = 'choiceMilliseconds' | 'waitMilliseconds'

/** A pair that came back after an interruption had been seen before, so its times say nothing. */
export function medianSeconds(field: Timing): Measure {
  return (pairs) =>
    median(pairs, (pair) => (pair.showings === 1 && pair[field] !== null ? pair[field] / 1000 : null)) ?? null
}

export function pairsOf(record: ParticipantRecord, phase: PairRecord['phase'], condition?: string): PairRecord[] {
  return record.pairs.filter((pair) => pair.phase === phase && (condition ?? pair.condition) === pair.condition)
}

/** Opens these participants, and of each one's record, the pairs that `part` names. Nobody opens nothing. */
export function selectionOf(counted: ParticipantRecord[], part: Selection = {}): Selection | undefined {
  return counted.length === 0 ? undefined : { ...part, codes: counted.map(({ code }) => code).join(' ') }
}

/** Those whose pairs, one group for each participant, define the measure. */
export function measured(records: ParticipantRecord[], groups: PairRecord[][], measure: Measure): ParticipantRecord[] {
  return records.filter((_, index) => measure(groups[index]) !== null)
}

/** One value per participant who has one. */
export function valuesOf(groups: PairRecord[][], measure: Measure): number[] {
  return groups.flatMap((pairs) => measure(pairs) ?? [])
}

/** The mean per prompt. */
export function generationsOf(
  records: ParticipantRecord[],
  phase: PairRecord['phase'],
  condition: string,
): number | null {
  const queries = records
    .flatMap((record) => record.queries)
    .filter((query) => query.phase === phase && query.condition === condition)
  return mean(queries.flatMap(({ generations }) => generations ?? []))
}
