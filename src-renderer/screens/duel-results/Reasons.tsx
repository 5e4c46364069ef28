import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import type { QueryView } from '../../../src-main/experiments/duels/inspector/inspection.ts'
import type { Selection } from '../../../src-main/figures/types.ts'
import type { Run } from '../../../src-main/store/runs.ts'
import { useRoute } from '../../api.ts'
import { Callout } from '../../components/Callout.tsx'
import { FigureView } from '../../components/FigureView.tsx'
import { Loaded } from '../../components/states.tsx'
import { explanationFigures } from './explanation-figures.ts'
import { hrefOf } from './location.ts'

/** What the method believed before a round, or after the last. */
export function Reasons({ run, view, step }: { run: Run; view: QueryView; step: number }): ReactNode {
  const [, navigate] = useLocation()
  const states = useRoute('results.explain', { trial: view.trialId, query: view.query })
  const round = view.rounds.at(step)
  const roles = round
    ? new Map([
        [round.champion.persona!, 'champion'],
        [round.challenger.persona!, 'challenger'],
      ])
    : new Map([[view.rounds.at(-1)!.returned, 'returned']])
  const open = (selection: Selection): void =>
    navigate(hrefOf(run.id, 'personas', { ...view.place, query: view.query, ...selection }))
  return (
    <Loaded query={states} label="Replaying the stored duels…">
      {({ [step]: state }) =>
        state ? (
          <div className="columns">
            {explanationFigures(state, roles, round !== undefined).map((figure) => (
              <FigureView key={figure.id} figure={figure} onSelect={open} />
            ))}
          </div>
        ) : (
          <Callout>
            {view.place.label} keeps no score for each persona, so there is no reason to draw for its choice.
          </Callout>
        )
      }
    </Loaded>
  )
}
