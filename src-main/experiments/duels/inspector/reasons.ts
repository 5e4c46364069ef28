import { queryView } from './inspection.ts'
import { InputError } from '../../../foundation/errors.ts'
import { duelQuestion } from '../../../judges/model.ts'
import type { Lab } from '../../../store/lab.ts'
import type { Run } from '../../../store/runs.ts'
import { findSubject } from '../../../store/subjects.ts'
import { findTrial } from '../../../store/trials.ts'
import { askReason } from '../../../runs/reasons.ts'
import { conditionsOf } from '../conditions.ts'
import { duelsSpec } from '../spec.ts'

/** Why the model judge decided one duel as it did, before any noise. Rounds count from 1. */
export async function duelReason(
  lab: Lab,
  run: Run,
  wanted: Parameters<typeof queryView>[2],
  round: number,
): Promise<string> {
  const { place, trialId, reference, rounds } = queryView(lab.db, run, wanted)
  const condition = conditionsOf(duelsSpec.parse(run.spec)).find(({ name }) => name === place.condition)!
  const { champion, challenger, verdict, reversed } = rounds.at(round - 1) ?? {}
  const model = condition.models.judge
  if (!model || (verdict !== 'champion' && verdict !== 'challenger'))
    throw new InputError('No model judge chose a winner in that duel.')
  const { owner } = findSubject(lab.db, findTrial(lab.db, trialId)!.subjectId)!
  return askReason(lab, run, { owner, model }, () => ({
    question: duelQuestion({ reference: reference! }, champion!.text!, challenger!.text!),
    answer: (verdict === 'champion') !== reversed ? 'A' : 'B',
  }))
}
