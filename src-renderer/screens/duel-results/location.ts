import { useLocation } from 'wouter'
import type { Outline } from '../../../src-main/experiments/duels/dashboards.ts'
import type { Selection } from '../../../src-main/figures/types.ts'
import type { Run } from '../../../src-main/store/runs.ts'
import { hrefOf, useAddress } from '../../frame/address.ts'

export interface ScreenProps {
  run: Run
  outline: Outline
}

export type Scope = Partial<Record<'condition' | 'dataset' | 'user', string>>

export function useScope(): Scope {
  const { text } = useAddress()
  return { condition: text('condition'), dataset: text('dataset'), user: text('user') }
}

/**
 * Opens what a mark or a row counts: responses, or without a method, pools. The tabs share one address, so the filters
 * of the responses have other names than the pickers of the other tabs.
 */
export function useDrillDown(run: Run): (selection: Selection) => void {
  const [, navigate] = useLocation()
  return ({ run: id = run.id, against: beside, metric: scored, ...selection }) => {
    const screen = 'label' in selection ? 'responses' : 'user' in selection ? 'personas' : 'personas/pools'
    navigate(hrefOf(String(id), screen, { ...selection, beside, scored }))
  }
}
