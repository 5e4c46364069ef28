import { EyeOff, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Route, Switch, useLocation } from 'wouter'
import { call, useAction, useRoute, type OutputOf } from '../../api.ts'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Checkbox, NumberField, Select } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { Menu } from '../../components/Menu.tsx'
import { Page } from '../../components/Page.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { ReportView } from '../../components/ReportView.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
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
  const { text, choose } = useAddress()
  return (
    <Page
      title="Blind review"
      description="Rate a random sample of what a model judged. Your ratings check the judge, and correct the run's likability or win rates."
    >
      <Loaded query={useRoute('reviews.runs', {})}>
        {(runs) => {
          if (runs.length === 0) {
            return (
              <Empty
                icon={EyeOff}
                title="No run to review"
                action={<LinkButton href="/new">New experiment</LinkButton>}
              >
                Run LikeBench, or duels with an evaluator, or open the LikeBench sample from Home.
              </Empty>
            )
          }
          const run = runs.find(({ id }) => id === text('run')) ?? runs[0]
          const picker = (
            <Select
              label="Run"
              options={runs.map(({ id, name }) => ({ value: id, label: name }))}
              value={run.id}
              onChange={(id) => choose({ run: id, shown: undefined })}
            />
          )
          return <RunReviews key={run.id} run={run.id} item={run.item} picker={picker} />
        }}
      </Loaded>
    </Page>
  )
}

interface RunProps {
  run: string
  item: OutputOf<'reviews.runs'>[number]['item']
  picker: ReactNode
}

function RunReviews({ run, item, picker }: RunProps): ReactNode {
  const [, navigate] = useLocation()
  const { text, choose } = useAddress()
  const [turns, setTurns] = useState<number | undefined>(20)
  const [fresh, setFresh] = useState(true)
  const [start, remove] = [useAction('reviews.start'), useAction('reviews.delete')]
  const listed = useRoute('reviews.list', { run })
  const reviews = listed.data ?? []
  const hasFinished = reviews.some(({ rated, total }) => rated === total)
  const revealed = text('shown') === 'results'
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
          start.mutate(
            { run, turns: turns!, fresh },
            { onSuccess: ({ reviewer }) => navigate(`/reviews/${run}/${reviewer}`) },
          )
        }
      >
        <div className="people-entry">
          {picker}
          <NumberField
            label={item === 'turn' ? 'Turns to rate' : 'Pairs to rate'}
            path="turns"
            min={1}
            max={1000}
            value={turns}
            onChange={setTurns}
          />
          <Button type="submit" variant="primary" busy={start.isPending}>
            Start a review
          </Button>
        </div>
        {reviews.length > 0 && (
          <Checkbox
            label={`New ${item}s only`}
            hint={`New ${item}s narrow the corrected intervals. Untick this to rate the same ones as the first reviewer.`}
            checked={fresh}
            onChange={setFresh}
          />
        )}
        <Failed error={start.error ?? listed.error} quiet />
      </Form>
      {hasFinished && !revealed ? (
        <Empty
          icon={EyeOff}
          title="The results are hidden"
          action={<Button onClick={() => choose({ run, shown: 'results' })}>Show results</Button>}
        >
          They tell how the judge scores, so nobody who has yet to rate this run should see them.
        </Empty>
      ) : hasFinished ? (
        <Loaded query={report}>
          {(latest) => (
            <ReportView report={latest} render={async (format) => (await call('reviews.export', { run, format }))[0]} />
          )}
        </Loaded>
      ) : (
        <Empty icon={EyeOff} title="No finished review of this run">
          You see neither who wrote a response nor how it was judged. Agreement and corrected scores appear when a
          review is complete.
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
