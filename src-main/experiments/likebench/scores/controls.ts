import { pairedTest, within } from '../../../statistics/inference.ts'
import type { Estimate } from '../../../figures/types.ts'
import { isControl } from '../spec.ts'
import { differenceRange } from './likability.ts'
import type { AssistantResults, Results } from './results.ts'
import { profileScores } from './summary.ts'

/** How far apart the set-up puts a ceiling and a floor, and where the assistants lie between them. */
export interface Controls {
  informed: string
  contrary: string
  /** In likability, over the profiles that both completed. */
  difference: Estimate
  p: number | null
  /** The profiles that liked the informed one better. */
  profilesWon: number
  /** Whether the informed one leads with p < 0.05. */
  distinct: boolean
  /** 0 is the floor and 1 the ceiling, over the profiles that all three completed. Null unless the controls are distinct. */
  positions: { label: string; position: number | null }[]
}

/** Null without both controls. Where there are several of a kind, the first counts. */
export function controlsOf({ design, assistants }: Results): Controls | null {
  const [informed, contrary] = ['informed', 'contrary'].map((mode) => assistants.find(({ spec }) => spec.mode === mode))
  if (!informed || !contrary) return null
  const [ceiling, floor] = [informed, contrary].map((control) => profileScores(design, control))
  const shared = [...ceiling.keys()].filter((id) => floor.has(id))
  const over = (ids: string[], scores: Map<string, number>): number[] => ids.map((id) => scores.get(id)!)
  const { difference, p } = pairedTest(over(shared, ceiling), over(shared, floor))
  const distinct = p !== null && p < 0.05 && difference.mean! > 0

  function positionOf(assistant: AssistantResults): number | null {
    const own = profileScores(design, assistant)
    const ids = shared.filter((id) => own.has(id))
    const [lead, span] = [own, ceiling].map((scores) => pairedTest(over(ids, scores), over(ids, floor)).difference.mean)
    return distinct && lead !== null && span !== null && span > 0 ? lead / span : null
  }
  return {
    informed: informed.spec.label,
    contrary: contrary.spec.label,
    difference: within(difference, differenceRange),
    p,
    profilesWon: shared.filter((id) => ceiling.get(id)! > floor.get(id)!).length,
    distinct,
    positions: assistants
      .filter(({ spec }) => !isControl(spec))
      .map((each) => ({ label: each.spec.label, position: positionOf(each) })),
  }
}
