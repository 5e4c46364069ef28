import { ArrowRight, ChevronLeft, ChevronRight, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { ListedResponse, ResponsePage } from '../../../src-main/experiments/duels/inspector/responses.ts'
import { counted, formatNumber } from '../../../src-main/figures/format.ts'
import { seriesStyles } from '../../../src-main/figures/palette.ts'
import { useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Select } from '../../components/fields.tsx'
import { FilterChips } from '../../components/FilterChips.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'
import { useScope, type ScreenProps } from './location.ts'
import { conditionOf, ScopePicker } from './pickers.tsx'

const singleOrders = [
  { value: 'user', label: 'By user and query' },
  { value: 'best', label: 'Highest ROUGE-L' },
  { value: 'worst', label: 'Lowest ROUGE-L' },
] as const
const pairedOrders = [
  { value: 'ahead', label: 'Furthest ahead' },
  { value: 'behind', label: 'Furthest behind' },
] as const

export function Responses({ run, outline }: ScreenProps): ReactNode {
  const { text, whole, position, choose } = useAddress()
  const scope = useScope()
  const { name: condition, datasets } = conditionOf(outline, scope.condition)
  const orders = [...singleOrders, ...(text('beside') === undefined ? [] : pairedOrders)]
  const selection = {
    ...scope,
    condition,
    label: text('label'),
    against: text('beside'),
    metric: text('scored'),
    pairedUnder: text('pairedUnder'),
    cause: text('cause'),
    round: position('round'),
    query: position('query'),
    seed: whole('seed'),
    persona: whole('returned'),
    status: text('status') === 'failed' ? ('failed' as const) : undefined,
    order: orders.find(({ value }) => value === text('order'))?.value ?? 'user',
    page: position('page') ?? 1,
  }
  const responses = useRoute('results.responses', { run: run.id, ...selection }, { version: outline.version })
  const narrow = (key: string, value?: string): void => choose({ [key]: value || undefined, page: undefined })
  const styleOf = seriesStyles(outline.labels)
  const { round, query, seed, persona, status, cause, metric: scored, against, pairedUnder } = selection
  const metric = outline.metrics.find(({ value }) => value === scored)?.label ?? scored
  const narrowings = {
    round: round && `After duel ${round}`,
    query: query && `Query ${query}`,
    seed: seed !== undefined && `Seed ${seed}`,
    returned: persona !== undefined && `Persona ${persona}`,
    status: status && 'Failed only',
    cause,
    scored: scored && `${against ? 'Both scored' : 'Scored'} on ${metric}`,
    pairedUnder: pairedUnder && `Also scored under ${pairedUnder}`,
  }

  return (
    <>
      <div className="duel-toolbar">
        <ScopePicker outline={outline} scope={scope} withUsers />
        <Select
          label="Method"
          value={selection.label ?? ''}
          options={[{ value: '', label: 'All methods' }, ...outline.labels]}
          onChange={(label) => narrow('label', label)}
        />
        <Select
          label="Beside"
          value={selection.against ?? ''}
          options={[{ value: '', label: 'The reference' }, ...outline.labels]}
          onChange={(label) => narrow('beside', label)}
        />
        <Select label="Order" value={selection.order} options={orders} onChange={(order) => narrow('order', order)} />
        <FilterChips filters={narrowings} onRemove={narrow} />
      </div>
      <Loaded query={responses}>
        {({ items, users, failed, ...size }) =>
          items.length === 0 ? (
            <Empty icon={SearchX} title="No response matches">
              Remove a filter to see more.
            </Empty>
          ) : (
            <Card
              title="Responses"
              description={
                <span role="status">
                  {counted(size.total, 'response')} · {counted(users, 'user')} with a score ·{' '}
                  {formatNumber(failed, 'count')} failed
                </span>
              }
              flush
              actions={<Pager {...size} page={selection.page} onChange={(page) => choose({ page })} />}
            >
              {items.map(({ input, reference, responses, ...place }) => (
                <article key={JSON.stringify([place, responses[0].label])} className="duel-item">
                  <header>
                    <h3 className="truncate" title={input}>
                      {input}
                    </h3>
                    <span className="muted small">
                      {datasets.length > 1 && `${place.dataset} · `}
                      {place.user} · query {place.query} · seed {place.seed}
                    </span>
                  </header>
                  <div className="duel-pair">
                    {responses.map((response, index) => (
                      <Excerpt
                        key={index}
                        response={response}
                        colour={styleOf(response.label).colour}
                        href={hrefOf(run.id, 'duels', {
                          ...place,
                          label: response.label,
                          round: selection.round ?? 'end',
                        })}
                      />
                    ))}
                    {responses.length === 1 && (
                      <div className="duel-excerpt duel-reference">
                        <div className="muted small">Reference</div>
                        <p className="duel-clamped">{reference ?? 'The reference could not be written.'}</p>
                      </div>
                    )}
                  </div>
                </article>
              ))}
              {size.total > size.pageSize && (
                <div className="duel-item row">
                  <Pager {...size} page={selection.page} onChange={(page) => choose({ page })} />
                </div>
              )}
            </Card>
          )
        }
      </Loaded>
    </>
  )
}

function Excerpt({ response, colour, href }: { response: ListedResponse; colour: string; href: string }): ReactNode {
  const { label, rougeL, similarity, win, excerpt, cause } = response
  return (
    <Link className="duel-excerpt" href={href}>
      <div className="row small">
        <span className="duel-swatch" style={{ color: colour }} />
        <strong>{label}</strong>
        {cause !== null && <Badge tone="danger">Failed</Badge>}
        <span className="muted number">
          {[
            rougeL !== null && `ROUGE-L ${formatNumber(rougeL, 'score')}`,
            similarity !== null && `similarity ${formatNumber(similarity, 'decimal')}`,
            win !== null && `${win > 0.5 ? 'beats' : win < 0.5 ? 'loses to' : 'ties with'} naive`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
        <ArrowRight className="push muted" />
      </div>
      <p className="duel-clamped">{cause ?? excerpt}</p>
    </Link>
  )
}

function Pager({
  total,
  pageSize,
  page,
  onChange,
}: Pick<ResponsePage, 'total' | 'pageSize'> & { page: number; onChange: (page: number) => void }): ReactNode {
  const [first, last, all] = [(page - 1) * pageSize + 1, Math.min(total, page * pageSize), total].map((count) =>
    formatNumber(count, 'count'),
  )
  return (
    <>
      <span className="muted number push">
        {first}–{last} of {all}
      </span>
      <Button
        variant="ghost"
        icon={ChevronLeft}
        aria-label="Previous page"
        disabled={page === 1}
        onClick={() => onChange(page - 1)}
      />
      <Button
        variant="ghost"
        icon={ChevronRight}
        aria-label="Next page"
        disabled={page * pageSize >= total}
        onClick={() => onChange(page + 1)}
      />
    </>
  )
}
