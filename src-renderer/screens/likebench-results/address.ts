// Each choice on these screens is in the address, so that Back and links work.
import { useLocation } from 'wouter'
import type { Selection } from '../../../src-main/figures/types.ts'
import type { Run } from '../../../src-main/store/runs.ts'
import type { InputOf, OutputOf } from '../../api.ts'
import { hrefOf, useAddress } from '../duel-results/location.ts'

export interface ScreenProps {
  run: Run
  outline: OutputOf<'likebench.outline'>
}

export type Filter = Omit<InputOf<'likebench.conversations'>, 'run'>

/** Opens the transcripts behind a mark or a row. */
export function useDrillDown(run: Run): (selection: Selection) => void {
  const [, navigate] = useLocation()
  return (selection) => navigate(hrefOf(run.id, 'transcripts', selection))
}

/** A value that the address has wrong counts as not chosen. */
export function useFilter({ assistants, metrics }: ScreenProps['outline']): Filter {
  const { text, whole } = useAddress()
  const oneOf = <Value extends string>(key: string, values: readonly Value[]): Value | undefined =>
    values.find((value) => value === text(key))
  const position = (key: string): number | undefined => ((whole(key) ?? 0) > 0 ? whole(key) : undefined)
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
    incident: text('incident'),
    order: oneOf('order', ['best', 'worst']),
  }
}
