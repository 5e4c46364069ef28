import { X } from 'lucide-react'
import { Fragment, useDeferredValue, type ReactNode } from 'react'
import { seriesStyles, splitSeries } from '../../../src-main/figures/palette.ts'
import type { FigureOf } from '../../../src-main/figures/types.ts'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Select } from '../../components/fields.tsx'
import { FigureView } from '../../components/FigureView.tsx'
import { Loaded } from '../../components/states.tsx'
import { Warned } from '../../components/Warnings.tsx'
import { useAddress } from '../../frame/address.ts'
import { useDrillDown, useScope, type ScreenProps } from './location.ts'
import { MetricPicker, metricOf, ScopePicker } from './pickers.tsx'

const mostOtherRuns = 4

export function Trajectories({ run, outline }: ScreenProps): ReactNode {
  const address = useAddress()
  const { text, all, choose } = address
  const scope = useScope()
  const drillDown = useDrillDown(run)
  const [others, hidden] = [all('with'), all('hide')]
  const otherConditions = Object.fromEntries(others.map((id) => [id, text(`condition.${id}`) ?? '']))
  const curves = useRoute(
    'results.trajectories',
    { run: run.id, ...scope, others, otherConditions, metric: metricOf(outline, address) },
    { version: outline.version },
  )
  const candidates = (useRoute('runs.list', {}).data ?? []).filter(({ id, kind }) => kind === 'duels' && id !== run.id)
  const unused = candidates.filter(({ id }) => !others.includes(id))
  const draw = (figure: FigureOf<'lines'>, actions?: ReactNode): ReactNode => (
    <FigureView key={figure.id} figure={without(figure, hidden)} onSelect={drillDown} actions={actions} />
  )

  return (
    <>
      <div className="duel-toolbar">
        <ScopePicker outline={outline} scope={scope} withUsers />
        {unused.length > 0 && others.length < mostOtherRuns && (
          <Select
            label="Compare with"
            value=""
            options={[
              { value: '', label: 'Add a run…' },
              ...unused.map(({ id, name }) => ({ value: id, label: `${name} (${id})` })),
            ]}
            onChange={(id) => choose({ with: [...others, id] })}
          />
        )}
        {others.map((id) => {
          const name = candidates.find((other) => other.id === id)?.name ?? id
          const drawn = curves.data?.others.find((other) => other.run === id)
          return (
            <Fragment key={id}>
              <Button
                icon={X}
                aria-label={`Stop comparing with ${name}`}
                onClick={() => choose({ with: others.filter((other) => other !== id), [`condition.${id}`]: undefined })}
              >
                {name}
              </Button>
              {drawn && drawn.conditions.length > 1 && (
                <Select
                  label={`Condition of ${name}`}
                  value={drawn.condition}
                  options={drawn.conditions}
                  onChange={(condition) => choose({ [`condition.${id}`]: condition })}
                />
              )}
            </Fragment>
          )
        })}
      </div>
      <Loaded query={curves}>
        {({ byRound, byQuery, byDataset, warnings }) => (
          <Warned warnings={warnings}>
            <MethodToggles figure={byRound} hidden={hidden} onChange={(hide) => choose({ hide })} />
            {draw(byRound)}
            {draw(byQuery, <MetricPicker outline={outline} label="Metric by query" hideLabel />)}
            {byDataset.length > 0 && <Multiples>{byDataset.map((figure) => draw(figure))}</Multiples>}
          </Warned>
        )}
      </Loaded>
    </>
  )
}

/** These lie below the fold, so the main figures are shown before they are drawn. */
function Multiples({ children }: { children: ReactNode }): ReactNode {
  return <div className="columns duel-multiples">{useDeferredValue(children, null)}</div>
}

function MethodToggles({
  figure,
  hidden,
  onChange,
}: {
  figure: FigureOf<'lines'>
  hidden: string[]
  onChange: (hidden: string[]) => void
}): ReactNode {
  const methods = [...new Set(figure.points.map(({ series }) => splitSeries(series)[0]))]
  const styleOf = seriesStyles([...(figure.palette ?? []), ...methods])
  return (
    <div className="duel-toggles" role="group" aria-label="Methods shown">
      {methods.map((method) => {
        const shown = !hidden.includes(method)
        return (
          <button
            key={method}
            type="button"
            aria-pressed={shown}
            onClick={() => onChange(shown ? [...hidden, method] : hidden.filter((other) => other !== method))}
          >
            <span className="duel-swatch" style={{ color: styleOf(method).colour }} />
            {method}
          </button>
        )
      })}
    </div>
  )
}

function without(figure: FigureOf<'lines'>, hidden: string[]): FigureOf<'lines'> {
  if (hidden.length === 0) return figure
  return { ...figure, points: figure.points.filter(({ series }) => !hidden.includes(splitSeries(series)[0])) }
}
