import { dialogueQuestion } from '../../judges/dialogue.ts'
import { duelQuestion } from '../../judges/model.ts'
import { pairDemands, type Demand } from '../likebench/plan/demands.ts'
import { promptTokens } from '../likebench/play/speaker.ts'
import type { Workload } from '../../models/types.ts'
import { workloadOf } from '../../runs/workload.ts'
import type { Item, LabelledSet } from './items.ts'
import { likebenchDefaults } from './play.ts'
import type { JudgesSpec } from './spec.ts'

type Calls = Pick<Demand, 'calls' | 'prompt' | 'fresh' | 'reply'>

export function judgesWorkload({ judges, judging, contextTokens }: JudgesSpec, sets: LabelledSet[]): Workload[] {
  const reply = judging === 'text' ? 9 : 1
  const callsOf = (item: Item): Calls[] => {
    if (item.kind === 'rubric') return []
    const isDuel = item.kind === 'duel'
    const prompt = promptTokens(isDuel ? duelQuestion(item.evidence, ...item.texts) : dialogueQuestion(item.transcript))
    if (!isDuel) return [{ calls: 1, prompt, fresh: prompt, reply }]
    // The second order finds all before the responses in the cache.
    return [{ calls: 2, prompt, fresh: (prompt + promptTokens(duelQuestion({}, ...item.texts))) / 2, reply }]
  }
  const items = sets.flatMap((set) => set.items)
  const pairs = items.flatMap((item) => (item.kind === 'rubric' ? item.pair : []))
  const all = [...items.flatMap(callsOf), ...pairDemands({ ...likebenchDefaults, judging }, '', pairs)]
  const batches = all.map((each) => ({
    ...each,
    purpose: 'judge check',
    fresh: each.calls * each.fresh,
    overflows: each.prompt + each.reply > contextTokens,
  }))
  return workloadOf(judges.flatMap((model) => batches.map((batch) => ({ ...batch, model }))))
}
