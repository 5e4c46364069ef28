import { List, Play, Scale, Timer } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { formatDuration } from '../../../src-main/figures/duration.ts'
import { counted } from '../../../src-main/figures/format.ts'
import { useAction, useRoute, type OutputOf } from '../../api.ts'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Facts } from '../../components/Facts.tsx'
import { notify } from '../../components/notices.tsx'
import { Failed, Loading } from '../../components/states.tsx'
import { TableView } from '../../components/TableView.tsx'
import { navigate } from '../../frame/hash-location.ts'
import { entriesOf, valueAt, type Draft } from './draft.ts'
import { JudgeCheck } from './JudgeCheck.tsx'

const settleMilliseconds = 500
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export function PlanCard({ draft, children }: { draft: Draft; children: ReactNode }): ReactNode {
  const start = useAction('runs.start')
  const [checking, setChecking] = useState(false)
  const { name: _name, ...unnamed } = draft
  const typed = JSON.stringify(unnamed)
  const planned = useSettled(typed)
  const lacking = lackOf(draft)
  const judgedByModel = draft.kind === 'likebench' || valueAt(draft, ['feedback', 'judge']) === 'model'

  function opened(run: OutputOf<'runs.start'>): void {
    if (run.status === 'finished') notify('This spec has been run before. Here is its result.', 'neutral')
    navigate(`/runs/${run.id}`)
  }
  return (
    <Card title="Run" className="experiment-plan">
      {children}
      <Button
        variant="primary"
        icon={Play}
        busy={start.isPending}
        disabled={lacking !== null}
        onClick={() => start.mutate({ spec: draft }, { onSuccess: opened })}
      >
        Start run
      </Button>
      {start.variables?.spec === draft && <Failed error={start.error} />}
      <hr />
      {lacking ? (
        <p className="muted">{lacking}</p>
      ) : (
        !lackOf(JSON.parse(planned)) && (
          <Estimate key={planned} spec={JSON.parse(planned)} outdated={planned !== typed} />
        )
      )}
      {judgedByModel && (
        <Button icon={Scale} disabled={lacking !== null} onClick={() => setChecking(true)}>
          Check the judge
        </Button>
      )}
      {checking && <JudgeCheck spec={unnamed} onClose={() => setChecking(false)} />}
    </Card>
  )
}

function lackOf(draft: Draft): string | null {
  if (draft.kind === 'duels') return draft.data ? null : 'Choose data to see what the run would take.'
  const assistants = entriesOf(draft.assistants, 'model')
  const named = draft.rescore || (assistants.length > 0 && assistants.every(({ model }) => model))
  return named ? null : 'Choose each assistant’s model to see what the run would take.'
}

/** Counts come at once. Time takes a pilot of real calls, so it waits to be asked for. */
function Estimate({ spec, outdated }: { spec: Draft; outdated: boolean }): ReactNode {
  const [pilot, setPilot] = useState(false)
  const [detailed, setDetailed] = useState(false)
  const query = useRoute('runs.plan', { spec, pilot }, { keepPrevious: true, freshFor: pilot ? 'static' : 0 })
  const plan = query.data
  if (query.isError) {
    return (
      <>
        <Failed error={query.error} />
        {/\bsetup\b/.test(query.error.message) && <LinkButton href="/models">Go to Models</LinkButton>}
      </>
    )
  }
  if (!plan) return <Loading label="Estimating…" />
  const live = plan.calls - plan.storedCalls
  return (
    <>
      <div>
        <p className="experiment-estimate">
          {live === 0
            ? 'No model calls'
            : plan.hours === null
              ? counted(Math.round(live), 'call')
              : `About ${formatDuration(plan.hours * 3600)}`}
        </p>
        <p className="muted">
          {live === 0
            ? 'Every reply is already recorded.'
            : plan.hours === null
              ? 'An estimate, from the spec.'
              : 'Of model time, measured on this machine.'}
        </p>
      </div>
      <Facts
        facts={{
          [spec.kind === 'duels' ? 'Users' : 'Profiles']: plan.users,
          ...(plan.calls > 0 && {
            Calls: `${compact.format(plan.calls)}, ${compact.format(plan.storedCalls)} stored`,
            'Tokens read': compact.format(plan.promptTokens),
            'Tokens written': compact.format(plan.replyTokens),
          }),
        }}
      />
      {plan.warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
      {plan.calls > 0 && (
        <Button icon={List} disabled={outdated} onClick={() => setDetailed(true)}>
          Calls by purpose
        </Button>
      )}
      {live > 0 && plan.hours === null && (
        <Button
          icon={Timer}
          disabled={outdated}
          busy={pilot}
          title="Makes a few real calls"
          onClick={() => setPilot(true)}
        >
          Measure the time
        </Button>
      )}
      {detailed && (
        <Dialog title="Calls by purpose" wide onClose={() => setDetailed(false)}>
          <TableView table={plan.table} />
        </Dialog>
      )}
    </>
  )
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), settleMilliseconds)
    return () => clearTimeout(timer)
  }, [text])
  return settled
}
