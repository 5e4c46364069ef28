import { rank, sort } from 'd3'
import { useMemo, type ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import type { PoolView } from '../../../src-main/experiments/duels/inspector/inspection.ts'
import { counted, formatNumber } from '../../../src-main/figures/format.ts'
import { matcher } from '../../../src-main/figures/search.ts'
import type { Figure } from '../../../src-main/figures/types.ts'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Select, TextField } from '../../components/fields.tsx'
import { FigureView } from '../../components/FigureView.tsx'
import { FilterChips } from '../../components/FilterChips.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { TableView } from '../../components/TableView.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'
import { useDrillDown, useScope, type ScreenProps } from './location.ts'
import { conditionOf, TrialPicker } from './pickers.tsx'

const listStep = 40

export function Personas(props: ScreenProps): ReactNode {
  const [location] = useLocation()
  return location.endsWith('/pools') ? <Pools {...props} /> : <ChosenPool {...props} />
}

function Pools({ run, outline }: ScreenProps): ReactNode {
  const { condition, dataset } = useScope()
  const drillDown = useDrillDown(run)
  const { text, choose } = useAddress()
  const pairedUnder = text('pairedUnder')
  const input = { run: run.id, condition: conditionOf(outline, condition).name, dataset, pairedUnder }
  const pools = useRoute('results.pools', input, { version: outline.version })
  return (
    <>
      {pairedUnder && (
        <div className="duel-toolbar">
          <FilterChips
            filters={{ pairedUnder: `Also built under ${pairedUnder}` }}
            onRemove={(key) => choose({ [key]: undefined })}
          />
        </div>
      )}
      <Loaded query={pools}>{(table) => <TableView table={table} onSelect={drillDown} />}</Loaded>
    </>
  )
}

function ChosenPool({ run, outline }: ScreenProps): ReactNode {
  const { text, whole } = useAddress()
  const scope = useScope()
  const pool = useRoute(
    'results.pool',
    { run: run.id, ...scope, label: text('label'), seed: whole('seed') },
    { keepPrevious: true },
  )
  return <Loaded query={pool}>{(view) => <Pool run={run} outline={outline} view={view} />}</Loaded>
}

function Pool({ run, outline, view }: ScreenProps & { view: PoolView }): ReactNode {
  const { text, whole, position, choose } = useAddress()
  const search = text('q') ?? ''
  const listed = position('listed') ?? listStep
  const query = Math.min(position('query') ?? Infinity, view.queries.length)
  const states = useRoute('results.explain', { trial: view.trialId, query })
  const utility = states.data?.at(-1)?.utility

  const matches = useMemo(() => {
    const isMatch = matcher(search)
    const found = [...view.personas.keys()].filter((persona) =>
      isMatch(`persona ${persona} ${view.personas[persona].text}`),
    )
    return sort(found, (persona) => -(utility?.[persona] ?? view.personas[persona].wins))
  }, [view, search, utility])
  const wanted = whole('persona') ?? -1
  const selected = view.personas[wanted] ? wanted : matches.at(0)
  const figure = useMemo(
    () => mapFigure(view, utility, states.isPending, new Set(matches), selected),
    [view, utility, states.isPending, matches, selected],
  )

  return (
    <>
      <div className="duel-toolbar">
        <TrialPicker outline={outline} place={view.place} seeds={view.seeds} />
        <Select
          label="Utility after query"
          value={String(query)}
          options={view.queries.map((title, index) => ({ value: String(index + 1), label: `${index + 1}. ${title}` }))}
          onChange={(query) => choose({ query, round: undefined })}
        />
      </div>
      <Failed error={states.error} onRetry={states.refetch} />
      {view.cause !== null && <Callout tone="warning">This pool could not be built: {view.cause}</Callout>}
      <div className="duel-map" aria-busy={states.isPending}>
        <FigureView figure={figure} onSelect={choose} />
        <section className="card duel-finder" aria-label="Personas">
          <TextField
            label="Search personas"
            hideLabel
            type="search"
            placeholder={`Search ${counted(view.personas.length, 'persona')}`}
            value={search}
            onChange={(q) => choose({ q })}
          />
          <p className="visually-hidden" role="status">
            {counted(matches.length, 'persona')}
          </p>
          <div className="duel-finder-list">
            {matches.slice(0, listed).map((persona) => (
              <button
                key={persona}
                type="button"
                aria-pressed={persona === selected}
                onClick={() => choose({ persona })}
              >
                <strong>Persona {persona}</strong>
                <span className="muted small number">
                  {utility ? formatNumber(utility[persona]) : `${view.personas[persona].wins} won`}
                </span>
                <span className="muted small truncate">{view.personas[persona].text}</span>
              </button>
            ))}
            {matches.length > listed && (
              <Button variant="ghost" onClick={() => choose({ listed: listed + 10 * listStep })}>
                Show more of {matches.length}
              </Button>
            )}
            {matches.length === 0 && <Empty title="No persona matches">Try fewer words.</Empty>}
          </div>
        </section>
      </div>
      {selected !== undefined && (
        <Persona
          href={hrefOf(run.id, 'responses', { ...view.place, returned: selected })}
          index={selected}
          persona={view.personas[selected]}
        />
      )}
      <TableView table={view.diagnostics} />
      {view.keywords.length > 0 && <Card title="Keywords">{view.keywords.join(', ')}</Card>}
    </>
  )
}

function Persona({
  index,
  persona,
  href,
}: {
  index: number
  persona: PoolView['personas'][number]
  href: string
}): ReactNode {
  const record =
    persona.duels === 0
      ? 'Never duelled in this trial.'
      : `Won ${persona.wins} of ${counted(persona.duels, 'duel')} in this trial.`
  return (
    <Card
      title={`Persona ${index}`}
      description={record}
      actions={persona.returned > 0 && <Link href={href}>{counted(persona.returned, 'returned response')}</Link>}
    >
      <p className="prose" dir="auto">
        {persona.text}
      </p>
    </Card>
  )
}

function mapFigure(
  view: PoolView,
  utility: number[] | undefined,
  pending: boolean,
  matches: Set<number>,
  selected?: number,
): Figure {
  const { label } = view.place
  // One leader can be so far ahead that raw values would give all others one colour.
  const ranks = utility && rank(utility)
  const standIn = pending
    ? 'Replaying the stored duels for the learned utility…'
    : `${label} gives no utility, so colour shows the duels won.`
  return {
    kind: 'scatter',
    id: 'pool-map',
    title: 'Persona map',
    caption: `${counted(view.personas.length, 'persona')} on the first two principal components of their embeddings. ${utility ? `Colour is the utility that ${label} learned.` : standIn}`,
    xLabel: 'Component 1',
    yLabel: 'Component 2',
    map: true,
    valueLabel: utility ? 'Learned utility (percentile)' : 'Duels won',
    dots: view.personas.map(({ x, y, wins }, persona) => ({
      x,
      y,
      title: `Persona ${persona}`,
      series: label,
      value: ranks ? Math.round((100 * ranks[persona]) / Math.max(1, ranks.length - 1)) : wins,
      faded: !matches.has(persona),
      label: persona === selected ? `Persona ${persona}` : undefined,
      selection: { persona },
    })),
  }
}
