import { range } from 'd3'
import { dealt, type Outline } from './sampler.ts'
import { pick, randomFor } from '../../../foundation/random.ts'
import type { Prior } from './schema.ts'
import { metrics, type Metric } from './types.ts'

/** The shape of a session, which chance decides so that a weak writer cannot get it wrong. */
export interface PriorPlan {
  topic: string
  disclosureTurn: number
  twist: Pick<Prior['twists'][number], 'turn' | 'kind'> | null
  /** An earlier session. */
  callback: number | null
  metrics: Metric[]
}

const callbackChance = 0.7
const styleMetrics = metrics.filter((metric) => metric !== 'callback')

/** Social sessions disclose early and keep their course. Anti-social ones take a turn, and disclose after it. */
export function planPrior(seed: number, outline: Outline, session: number): PriorPlan {
  const purpose = ['cohort', seed, 'prior', outline.id]
  const random = randomFor(...purpose, session)
  const isSocial = outline.type === 'social'
  const callback = session > 1 && random() < callbackChance ? pick(range(1, session), random) : null
  const targeted = [0, 1].map((place) => dealt(styleMetrics, 2 * (session - 1) + place, ...purpose, 'metrics'))
  return {
    topic: dealt(outline.interests, session - 1, ...purpose, 'topic').at(-1)!,
    disclosureTurn: pick(isSocial ? [1, 2, 3] : [4, 5], random),
    twist: isSocial ? null : { turn: pick([2, 3], random), kind: pick(['contrarian', 'surprise'] as const, random) },
    callback,
    metrics: callback ? [...targeted, 'callback'] : targeted,
  }
}
