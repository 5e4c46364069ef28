import { Hourglass } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { counted } from '../../../src-main/figures/format.ts'
import { call, useRoute } from '../../api.ts'
import { Callout } from '../../components/Callout.tsx'
import { Select } from '../../components/fields.tsx'
import { FigureView } from '../../components/FigureView.tsx'
import { usePaperToggle } from '../../components/paper-toggle.tsx'
import { ReportView } from '../../components/ReportView.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
import { TableView } from '../../components/TableView.tsx'
import { Warned } from '../../components/Warnings.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'
import { useDrillDown, type ScreenProps } from './address.ts'

interface DashboardProps extends ScreenProps {
  /** The ids of the figures and tables to show. Without them, the whole report. */
  parts?: string[]
  listsWarnings: boolean
}

export function Dashboard({ run, outline, parts, listsWarnings }: DashboardProps): ReactNode {
  const { text, choose } = useAddress()
  const drillDown = useDrillDown(run)
  const ranked = outline.assistants.filter((label) => !outline.controls.includes(label))
  const [published, paperToggle] = usePaperToggle()
  const input = { run: run.id, published, against: ranked.find((label) => label === text('against')) }
  const query = useRoute('results.report', { ...input, exhibits: false }, { version: run.updatedAt })
  const picker = ranked.length > 1 && (
    <Select
      label="Against"
      hideLabel
      value={input.against ?? ranked[0]}
      options={ranked.map((value) => ({ value, label: `Against ${value}` }))}
      onChange={(against) => choose({ against })}
    />
  )

  return (
    <Loaded query={query}>
      {(report) => {
        if (!parts) {
          return (
            <ReportView
              report={report}
              actions={
                <>
                  {picker}
                  {paperToggle}
                </>
              }
              onSelect={drillDown}
              render={async (format) => (await call('results.export', { ...input, format }))[0]}
            />
          )
        }
        const views = parts.map((id) => {
          const figure = report.figures.find((candidate) => candidate.id === id)
          const table = report.tables.find((candidate) => candidate.id === id)
          if (figure)
            return <FigureView key={id} figure={figure} onSelect={drillDown} actions={id === 'differences' && picker} />
          return table && <TableView key={id} table={table} onSelect={drillDown} />
        })
        return (
          <Warned
            warnings={report.warnings}
            summary={<Warnings run={run.id} warnings={report.warnings} all={listsWarnings} />}
          >
            {report.figures.length > 0 || listsWarnings ? views : <NoScores status={run.status} />}
            <p className="muted small">{report.provenance}</p>
          </Warned>
        )
      }}
    </Loaded>
  )
}

/** For a tab that shows no other part of the report. */
export function RunWarnings({ run }: Pick<ScreenProps, 'run'>): ReactNode {
  const { data } = useRoute('results.report', { run: run.id, exhibits: false }, { version: run.updatedAt })
  return <Warnings run={run.id} warnings={data?.warnings ?? []} all={false} />
}

/** Outside the checks, one line, so that the figure still comes first. */
function Warnings({ run, warnings, all }: { run: string; warnings: string[]; all: boolean }): ReactNode {
  if (warnings.length === 0) return null
  return (
    <Callout tone="warning">
      {all ? (
        <ul className="like-warnings">
          {warnings.map((warning) => (
            <li key={warning}>{warning}</li>
          ))}
        </ul>
      ) : (
        <>
          {warnings[0]}{' '}
          {warnings.length > 1 && (
            <Link href={hrefOf(run, 'checks')}>{counted(warnings.length - 1, 'more warning')}</Link>
          )}
        </>
      )}
    </Callout>
  )
}

function NoScores({ status }: { status: ScreenProps['run']['status'] }): ReactNode {
  if (status === 'finished') return <Empty title="No turn got a score">The Checks tab says what went wrong.</Empty>
  return (
    <Empty icon={Hourglass} title="No scores yet">
      They appear once the first conversation is played and scored. Transcripts show it turn by turn.{' '}
      {status === 'running' || status === 'queued' ? 'This page updates itself.' : 'Resume the run to get them.'}
    </Empty>
  )
}
