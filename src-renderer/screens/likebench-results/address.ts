import { useLocation } from 'wouter'
import type { Selection } from '../../../src-main/figures/types.ts'
import type { Run } from '../../../src-main/store/runs.ts'
import type { InputOf, OutputOf } from '../../api.ts'
import { hrefOf, useAddress } from '../../frame/address.ts'

export interface ScreenProps {
  run: Run
  outline: OutputOf<'likebench.outline'>
}

export type Filter = Omit<InputOf<'likebench.conversations'>, 'run'>

/**
 * Opens the conversations that a mark or a row counts. Unless it says otherwise, it is a mean, which counts the complete
 * ones. The tabs share one address, in which `against` is the leaderboard's.
 */
export function useDrillDown(run: Run): (selection: Selection) => void {
  const [, navigate] = useLocation()
  return ({ against: paired, ...selection }) =>
    navigate(
      hrefOf(run.id, 'transcripts', { among: 'profile' in selection ? undefined : 'scored', paired, ...selection }),
    )
}

/** A value that the address has wrong counts as not chosen. */
export function useFilter({ assistants, metrics }: ScreenProps['outline']): Filter {
  const { text, position } = useAddress()
  const oneOf = <Value extends string>(key: string, values: readonly Value[]): Value | undefined =>
    values.find((value) => value === text(key))
  return {
    assistant: oneOf('assistant', assistants),
    type: oneOf('type', ['social', 'anti-social']),
    metric: oneOf(
      'metric',
      metrics.map(({ id }) => id),
    ),
    session: position('session'),
    lastSession: position('lastSession'),
    turn: position('turn'),
    memory: oneOf('memory', ['all', 'explicit', 'implicit']),
    measure: oneOf('measure', ['accuracy', 'correct', 'used']),
    incident: text('incident'),
    step: text('step'),
    against: oneOf('paired', assistants),
    among: oneOf('among', ['scored']),
    order: oneOf('order', ['best', 'worst']),
  }
}
