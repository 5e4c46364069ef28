import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { counted } from '../../../src-main/figures/format.ts'
import type { Run } from '../../../src-main/store/runs.ts'
import { call, useRoute, type InputOf } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { ExhibitView } from '../../components/Exhibits.tsx'
import { Segmented } from '../../components/fields.tsx'
import { JudgeReason } from '../../components/JudgeReason.tsx'
import { ReportView } from '../../components/ReportView.tsx'
import { Loaded } from '../../components/states.tsx'
import { Warned } from '../../components/Warnings.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'

type Outcome = NonNullable<InputOf<'judges.items'>['outcome']>

const outcomes: Record<Outcome, string> = {
  ordered: 'With a verdict',
  right: 'Right',
  wrong: 'Wrong',
  tie: 'Tie or NA',
  rated: 'Rated',
  failed: 'Failed',
}

export function JudgeResults({ run }: { run: Run }): ReactNode {
  const { text, whole } = useAddress()
  const judge = text('judge')
  return judge === undefined ? <Summary run={run} /> : <Items run={run} judge={judge} file={whole('file') ?? 0} />
}

function Summary({ run }: { run: Run }): ReactNode {
  const [, navigate] = useLocation()
  const query = useRoute('results.report', { run: run.id }, { version: run.updatedAt })
  return (
    <Loaded query={query}>
      {(report) => (
        <ReportView
          report={report}
          onSelect={(selection) => navigate(hrefOf(run.id, 'items', selection))}
          render={async (format) => (await call('results.export', { run: run.id, format }))[0]}
        />
      )}
    </Loaded>
  )
}

function Items({ run, judge, file }: { run: Run; judge: string; file: number }): ReactNode {
  const { text, whole, choose } = useAddress()
  const set = { run: run.id, judge, file }
  const outcome = (Object.keys(outcomes) as Outcome[]).find((name) => name === text('outcome'))
  const page = Math.max(1, whole('page') ?? 1)
  const query = useRoute('judges.items', { ...set, outcome, page }, { version: run.updatedAt })
  const report = useRoute('results.report', { run: run.id }, { version: run.updatedAt })
  return (
    <Warned warnings={report.data?.warnings ?? []}>
      <Loaded query={query}>
        {({ counts, total, pages, items }) => (
          <Card
            title={`${judge} on ${run.manifest.data[file]?.name ?? 'no file'}`}
            description={
              <>
                <span role="status">{counted(total, 'item')}</span>.{' '}
                <Link href={hrefOf(run.id, '')}>Back to all judges</Link>
              </>
            }
            actions={
              <Segmented
                label="Outcome"
                value={outcome ?? 'all'}
                options={[
                  { value: 'all', label: 'All' },
                  ...(outcome === 'ordered' ? [{ value: outcome, label: outcomes.ordered }] : []),
                  ...Object.entries(outcomes).flatMap(([value, name]) =>
                    counts[value] ? { value, label: `${name} (${counts[value]})` } : [],
                  ),
                ]}
                onChange={(value) => choose({ outcome: value === 'all' ? undefined : value, page: undefined })}
              />
            }
          >
            <h3 className="visually-hidden">Items</h3>
            {items.map(({ item, outcome: own, exhibit }) => (
              <ExhibitView
                key={`${judge} ${file} ${item}`}
                exhibit={{ ...exhibit, title: `${item + 1}. ${exhibit.title}: ${outcomes[own]}` }}
                below={(side) =>
                  exhibit.judgements?.[side] && (
                    <JudgeReason ask={() => call('judges.reason', { ...set, item, side })} />
                  )
                }
              />
            ))}
            {pages > 1 && (
              <div className="row">
                <Button disabled={page === 1} onClick={() => choose({ page: page - 1 })}>
                  Previous
                </Button>
                <span className="muted">
                  Page {page} of {pages}
                </span>
                <Button disabled={page >= pages} onClick={() => choose({ page: page + 1 })}>
                  Next
                </Button>
              </div>
            )}
          </Card>
        )}
      </Loaded>
    </Warned>
  )
}
