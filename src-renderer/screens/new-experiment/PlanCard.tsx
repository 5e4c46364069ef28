import { List, Play, Scale, Timer } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { formatDuration } from '../../../src-main/figures/duration.ts'
import { counted } from '../../../src-main/figures/format.ts'
import { useRoute } from '../../api.ts'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Facts } from '../../components/Facts.tsx'
import { Failed, Loading } from '../../components/states.tsx'
import { TableView } from '../../components/TableView.tsx'
import { valueAt, type Draft } from './draft.ts'
import { JudgeCheck } from './JudgeCheck.tsx'
import type { Planning } from './planning.ts'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

interface PlanCardProps {
  planning: Planning
  /** Why the draft, as it stands, could not be started or saved. */
  refusal: Error | null
  isStarting: boolean
  children: ReactNode
}

/** It stands inside the spec's `<Form>`. A dialog is a form of its own, so its dialogs are drawn outside. */
export function PlanCard({ planning, refusal, isStarting, children }: PlanCardProps): ReactNode {
  const { spec, lack, settled, isOutdated } = planning
  const [checking, setChecking] = useState(false)
  const judgedByModel = spec.kind === 'likebench' || valueAt(spec, ['feedback', 'judge']) === 'model'
  return (
    <Card title="Run" className="experiment-plan">
      {children}
      <Button
        variant="primary"
        icon={Play}
        busy={isStarting}
        disabled={lack !== null}
        // Not a submit button, so that Enter in a field does not start hours of work.
        onClick={(event) => event.currentTarget.form!.requestSubmit()}
      >
        Start run
      </Button>
      <hr />
      {lack && <p className="muted">{lack}</p>}
      {refusal ? (
        <Refusal error={refusal} />
      ) : (
        settled && <Estimate key={settled} spec={JSON.parse(settled)} outdated={isOutdated} />
      )}
      {judgedByModel && (
        <Button icon={Scale} disabled={lack !== null} onClick={() => setChecking(true)}>
          Check the judge
        </Button>
      )}
      {checking && createPortal(<JudgeCheck spec={spec} onClose={() => setChecking(false)} />, document.body)}
    </Card>
  )
}

function Refusal({ error }: { error: Error }): ReactNode {
  return (
    <>
      <Failed error={error} />
      {/\bsetup\b/.test(error.message) && <LinkButton href="/models">Go to Models</LinkButton>}
    </>
  )
}

/** Counts come at once. Time takes a pilot of real calls, so it waits to be asked for. */
function Estimate({ spec, outdated }: { spec: Draft; outdated: boolean }): ReactNode {
  const [pilot, setPilot] = useState(false)
  const [detailed, setDetailed] = useState(false)
  const query = useRoute('runs.plan', { spec, pilot }, { keepPrevious: true, freshFor: pilot ? 'static' : 0 })
  const plan = query.data
  if (query.isError) return <Refusal error={query.error} />
  if (!plan) return <Loading label="Estimating…" />
  const live = plan.calls - plan.storedCalls
  const isTimed = plan.hours !== null && (live > 0 || plan.training.length > 0)
  return (
    <>
      <div>
        <p className="experiment-estimate">
          {isTimed
            ? `About ${formatDuration(plan.hours! * 3600)}`
            : live === 0
              ? 'No model calls'
              : counted(Math.round(live), 'call')}
        </p>
        <p className="muted">
          {isTimed
            ? 'Measured on this machine.'
            : live === 0
              ? 'Every reply is already recorded.'
              : 'An estimate, from the spec.'}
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
          ...Object.fromEntries(
            plan.training.map(({ recipe, updates, seconds }) => [
              `Training, ${recipe}`,
              seconds === null ? `${compact.format(updates)} updates` : formatDuration(seconds),
            ]),
          ),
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
      {(live > 0 || plan.training.length > 0) && plan.hours === null && (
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
      {detailed &&
        createPortal(
          <Dialog title="Calls by purpose" wide onClose={() => setDetailed(false)}>
            <TableView table={plan.table} />
          </Dialog>,
          document.body,
        )}
    </>
  )
}
