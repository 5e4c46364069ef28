import { sum } from 'd3'
import { dialogueQuestion } from '../../judges/dialogue.ts'
import { duelQuestion } from '../../judges/model.ts'
import { pairDemands, type Demand } from '../likebench/plan/demands.ts'
import { promptTokens } from '../likebench/play/speaker.ts'
import type { Workload } from '../../models/types.ts'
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
  const total = (size: (calls: Calls) => number): number => Math.round(sum(all, (each) => each.calls * size(each)))
  return judges.map((model) => ({
    purpose: 'judge check',
    model,
    kind: 'generate',
    calls: total(() => 1),
    stored: 0,
    promptTokens: total(({ prompt }) => prompt),
    freshPromptTokens: total(({ fresh }) => fresh),
    replyTokens: total((calls) => calls.reply),
    overflows: total((calls) => Number(calls.prompt + calls.reply > contextTokens)),
  }))
}
