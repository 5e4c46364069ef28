import type { Outcome } from '../../../foundation/outcome.ts'
import type { FactCheck, Moment } from '../../../store/conversations.ts'
import type { Metric } from '../cohort/types.ts'
import type { Dialogue } from '../play/dialogue.ts'
import type { LikeBenchSpec } from '../spec.ts'

/** Null is NA. */
export interface Scoring<Name extends string = Metric> {
  scores: Record<Name, number | null>
  reasons: Partial<Record<Name | 'turn', string>>
}

export interface RubricJudge {
  /** Scores the last reply of the dialogue. */
  score(moment: Moment, dialogue: Dialogue, prior: string): Promise<Outcome<Scoring>>
  /** The same on the spec's own metrics. They are asked apart, so that the seven get the scores that they would without. */
  scoreExtras(moment: Moment, dialogue: Dialogue, prior: string): Promise<Outcome<Scoring<string>>>
  checkFact(dialogue: Dialogue, fact: string, index: number): Promise<Outcome<FactCheck>>
}

export type JudgeSettings = Pick<LikeBenchSpec, 'judging' | 'reasons' | 'rubrics' | 'metrics'> & {
  tokens: Pick<LikeBenchSpec['tokens'], 'reason'>
}
