import { EyeOff, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Route, Switch, useLocation, useSearchParams } from 'wouter'
import { call, useAction, useRoute } from '../../api.ts'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { NumberField, Select } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { Menu } from '../../components/Menu.tsx'
import { Page } from '../../components/Page.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { ReportView } from '../../components/ReportView.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { useRuns } from '../runs/run-list.ts'
import { Rating } from './Rating.tsx'
import './reviews.css'

export function Reviews(): ReactNode {
  return (
    <Switch>
      <Route path="/reviews/:run/:reviewer">{({ run, reviewer }) => <Rating run={run} reviewer={reviewer} />}</Route>
      <Route component={Overview} />
    </Switch>
  )
}

function Overview(): ReactNode {
  const [search, setSearch] = useSearchParams()
  return (
    <Page
      title="Blind review"
      description="Rate a sample of LikeBench turns on the judge's own rubrics, and see how far it agrees with you."
    >
      <Loaded query={useRuns()}>
        {(all) => {
          const runs = all
            .filter(({ kind }) => kind === 'likebench')
            .map(({ id, name }) => ({ value: id, label: name }))
          if (runs.length === 0) {
            return (
              <Empty
                icon={EyeOff}
                title="No LikeBench run to review"
                action={<LinkButton href="/new">New experiment</LinkButton>}
              >
                Run one, or open a sample from Home.
              </Empty>
            )
          }
          const run = runs.find(({ value }) => value === search.get('run'))?.value ?? runs[0].value
          return (
            <RunReviews
              key={run}
              run={run}
              picker={<Select label="Run" options={runs} value={run} onChange={(id) => setSearch({ run: id })} />}
            />
          )
        }}
      </Loaded>
    </Page>
  )
}

function RunReviews({ run, picker }: { run: string; picker: ReactNode }): ReactNode {
  const [, navigate] = useLocation()
  const [turns, setTurns] = useState<number | undefined>(20)
  const [start, remove] = [useAction('reviews.start'), useAction('reviews.delete')]
  const listed = useRoute('reviews.list', { run })
  const reviews = listed.data ?? []
  const hasFinished = reviews.some(({ rated, total }) => rated === total)
  const [revealed, setRevealed] = useState(false)
  const report = useRoute('reviews.report', { run }, { enabled: hasFinished && revealed })

  async function askToDelete(reviewer: string): Promise<void> {
    const question = {
      title: `Delete review ${reviewer}?`,
      body: 'Its ratings are removed for good.',
      action: 'Delete',
      danger: true,
    }
    if (await askToConfirm(question)) await remove.mutateAsync({ run, reviewer })
  }

  return (
    <>
      <Form
        className="stack"
        error={start.error}
        onSubmit={() =>
          start.mutate({ run, turns: turns! }, { onSuccess: ({ reviewer }) => navigate(`/reviews/${run}/${reviewer}`) })
        }
      >
        <div className="people-entry">
          {picker}
          <NumberField label="Turns to rate" path="turns" min={1} max={1000} value={turns} onChange={setTurns} />
          <Button type="submit" variant="primary" busy={start.isPending}>
            Start a review
          </Button>
        </div>
        <Failed error={start.error ?? listed.error} quiet />
      </Form>
      {hasFinished && !revealed ? (
        <Empty
          icon={EyeOff}
          title="Agreement is hidden"
          action={<Button onClick={() => setRevealed(true)}>Show agreement</Button>}
        >
          It tells how the judge scores, so nobody who has yet to rate this run should see it.
        </Empty>
      ) : hasFinished ? (
        <Loaded query={report}>
          {(latest) => (
            <ReportView report={latest} render={async (format) => (await call('reviews.export', { run, format }))[0]} />
          )}
        </Loaded>
      ) : (
        <Empty icon={EyeOff} title="No finished review of this run">
          You see neither the assistant's name nor the judge's scores. Agreement appears when a review is complete.
        </Empty>
      )}
      {reviews.length > 0 && (
        <Card title="Reviews">
          {reviews.map(({ reviewer, rated, total }) => (
            <div key={reviewer} className="row">
              <span className="people-code">{reviewer}</span>
              <span className="muted">
                {rated} of {total} rated
              </span>
              <span className="push" />
              {rated < total && <LinkButton href={`/reviews/${run}/${reviewer}`}>Continue</LinkButton>}
              <Menu
                label={`Actions for ${reviewer}`}
                items={[{ label: 'Delete', icon: Trash2, danger: true, onSelect: () => askToDelete(reviewer) }]}
              />
            </div>
          ))}
        </Card>
      )}
    </>
  )
}
