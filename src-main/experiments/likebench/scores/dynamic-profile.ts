import type { Estimate } from '../../../figures/types.ts'
import { corrected } from '../../../statistics/comparisons.ts'
import { modelOf, type AssistantSpec } from '../spec.ts'
import type { Results } from './results.ts'
import { contrast } from './summary.ts'

/** What the paper's Dynamic User Profile adds to one model, over the profiles that both assistants completed. */
export interface ProfileGain {
  label: string
  /** The plain assistant with the same settings. */
  against: string
  model: string
  plain: number | null
  dynamic: number | null
  difference: Estimate
  /** The difference as a share of the plain assistant's likability. */
  relative: number | null
  p: number | null
  adjustedP: number | null
}

const settingsOf = ({ label: _label, mode: _mode, ...settings }: AssistantSpec): string =>
  JSON.stringify(Object.entries(settings).sort())

export function profileGains({ design, assistants }: Results): ProfileGain[] {
  const gains = assistants.flatMap((assistant) => {
    const { spec } = assistant
    const base = assistants.find((other) => other.spec.mode === 'plain' && settingsOf(other.spec) === settingsOf(spec))
    if (spec.mode !== 'dynamic-profile' || !base) return []
    const { means, difference, p } = contrast(design, assistant, base)
    const [dynamic, plain] = means
    const relative = plain === null ? null : difference.mean! / plain
    return {
      label: spec.label,
      against: base.spec.label,
      model: modelOf(spec),
      plain,
      dynamic,
      difference,
      relative,
      p,
    }
  })
  return corrected(gains)
}
