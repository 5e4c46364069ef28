import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import type { QueryView } from '../../../src-main/experiments/duels/inspector/inspection.ts'
import type { Figure } from '../../../src-main/figures/types.ts'
import type { Run } from '../../../src-main/store/runs.ts'
import { useRoute } from '../../api.ts'
import { Card } from '../../components/Card.tsx'
import { FigureView } from '../../components/FigureView.tsx'
import { Loaded } from '../../components/states.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'
import { explorerFigures, questions, reasonFigure, recordFigure, type Roles } from './explanation-figures.ts'

/** Why the method chose a round's pair, or after the last round, its answer. */
export function Reasons({ run, view, step }: { run: Run; view: QueryView; step: number }): ReactNode {
  const [, navigate] = useLocation()
  const { carriedTo } = useAddress()
  const { rounds, answer, summary, place, query } = view
  const round = rounds.at(step)
  const roles: Roles = round
    ? [
        ['champion', round.champion.persona!],
        ['challenger', round.challenger.persona!],
      ]
    : answer.persona === null
      ? []
      : [['returned', answer.persona]]
  const isReplayed = summary !== null && roles.length > 0
  const states = useRoute('results.choices', { trial: view.trialId, query }, { enabled: isReplayed })
  const draw = (figure: Figure): ReactNode => (
    <FigureView
      key={figure.id}
      figure={figure}
      onSelect={(selection) =>
        navigate(carriedTo(hrefOf(run.id, 'personas'), { ...place, query, ...selection, q: '' }))
      }
    />
  )
  const unexplained = (
    <div className="columns">
      <Card title={`How ${place.label} chooses`}>
        {summary ??
          'This method is a module. Reading a run never loads its code, so its choices are shown as they were stored, without its reasons.'}
      </Card>
      {step > 0 && draw(recordFigure(rounds.slice(0, step), roles))}
    </div>
  )
  if (!isReplayed) return unexplained
  return (
    <Loaded query={states} label="Replaying the stored duels…">
      {({ [step]: { reasons, explanation } = { reasons: null, explanation: null } }) =>
        roles.some(([role]) => reasons?.[role]) ? (
          <>
            <div className="columns">
              {roles.map(([role, persona]) => {
                const reason = reasons?.[role]
                if (reason?.score) return draw(reasonFigure(role, persona, reason.rule, reason.score))
                return (
                  reason && (
                    <Card key={role} title={questions[role]}>
                      {reason.rule}
                    </Card>
                  )
                )
              })}
            </div>
            {explanation?.explorer && (
              <div className="columns">{explorerFigures(explanation.explorer, roles).map(draw)}</div>
            )}
          </>
        ) : (
          unexplained
        )
      }
    </Loaded>
  )
}
