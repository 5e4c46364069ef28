import { type ReactNode } from 'react'
import { Redirect } from 'wouter'
import type { PairChoice, PairTask } from '../../../src-main/studies/review/pairs.ts'
import type { TurnTask } from '../../../src-main/studies/review/turns.ts'
import { useAction, useRoute, type InputOf } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { Loaded } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import { PairChooser } from '../people/PairChooser.tsx'
import { Scale } from '../people/Scale.tsx'

type Scores = InputOf<'reviews.rate'>['scores']
interface Key {
  run: string
  reviewer: string
}

type Shown<Task> = Key & { task: Task & { position: number } }

const wording = {
  turn: { noun: 'Turn', description: 'Rate the last reply as this person would experience it.' },
  pair: {
    noun: 'Pair',
    description: 'Choose the response that is closer to the reference in content, wording and style.',
  },
}
const points = [1, 2, 3, 4, 5, null].map((value) => ({ value, label: String(value ?? 'NA') }))

export function Rating({ run, reviewer }: Key): ReactNode {
  const next = useRoute('reviews.next', { run, reviewer }, { watch: true })
  const overview = `/reviews?run=${run}`
  const words = next.data?.task && wording[next.data.task.kind]
  const title = words ? `${words.noun} ${next.data!.rated + 1} of ${next.data!.total}` : 'Blind review'
  return (
    <Page title={title} back={{ href: overview, label: 'Blind review' }} description={words?.description}>
      <Loaded query={next}>
        {({ task }) => {
          if (!task) return <Redirect to={overview} replace />
          const key = `${reviewer} ${task.position}`
          return task.kind === 'turn' ? (
            <Turn key={key} task={task} run={run} reviewer={reviewer} />
          ) : (
            <Pair key={key} task={task} run={run} reviewer={reviewer} />
          )
        }}
      </Loaded>
    </Page>
  )
}

function Pair({ task: { position, input, reference, left, right }, ...key }: Shown<PairTask>): ReactNode {
  const choose = useAction('reviews.choose')
  return (
    <>
      <div className="reviews-context">
        <Card title="The query">
          <p className="prose">{input}</p>
        </Card>
        <Card title="The reference">
          <p className="prose">{reference}</p>
        </Card>
      </div>
      <PairChooser
        left={left}
        right={right}
        canSkip={false}
        onChoose={(choice) =>
          choose.mutateAsync({ ...key, position, choice: choice as PairChoice }, { onError: reportFailure })
        }
      />
    </>
  )
}

function Turn({ task: { position, profile, plan, dialogue, rubrics }, ...key }: Shown<TurnTask>): ReactNode {
  const draft = useDraft<Partial<Scores>>(`ratings ${key.run} ${key.reviewer} ${position}`, {})
  const scores = draft.value
  const rate = useAction('reviews.rate')
  const current = dialogue.at(-1)!.session
  const earlier = dialogue.filter(({ session }) => session < current)
  const exchanges = (shown: typeof dialogue): ReactNode =>
    shown.map((exchange, index) => (
      <div key={index} className="stack">
        <p className="people-bubble prose reviews-message">{exchange.message}</p>
        <p className="prose" data-rated={exchange === dialogue.at(-1)}>
          {exchange.reply}
        </p>
      </div>
    ))
  return (
    <div className="reviews-task">
      <div className="stack" ref={showFromTop}>
        <Card title="The conversation">
          {earlier.length > 0 && (
            <details>
              <summary>Earlier sessions</summary>
              <div className="stack">{exchanges(earlier)}</div>
            </details>
          )}
          {exchanges(dialogue.slice(earlier.length))}
        </Card>
        <Card title="What they want from this session">
          <p className="prose">{plan}</p>
        </Card>
        <Card title="The simulated person">
          <p className="prose">{profile}</p>
        </Card>
      </div>
      <Card title="Your ratings" description="1 is poor and 5 excellent. Open a rubric for its anchors.">
        {rubrics.map(({ metric, name, question, poor, fair, excellent, notApplicable }) => (
          <div key={metric} className="reviews-rubric">
            <details>
              <summary>
                {name} <span className="muted small reviews-question">{question}</span>
              </summary>
              <p className="muted small prose">{`1: ${poor}\n3: ${fair}\n5: ${excellent}\nNA: ${notApplicable}`}</p>
            </details>
            <Scale
              label={name}
              points={points}
              value={scores[metric]}
              onChange={(score) => draft.set({ ...scores, [metric]: score })}
            />
          </div>
        ))}
        <Button
          variant="primary"
          busy={rate.isPending}
          disabled={Object.keys(scores).length < rubrics.length}
          // A notice, because a turn that was rated elsewhere leaves the screen.
          onClick={() =>
            rate.mutate(
              { ...key, position, scores: scores as Scores },
              { onSuccess: draft.discard, onError: reportFailure },
            )
          }
        >
          Save and go on
        </Button>
      </Card>
    </div>
  )
}

function showFromTop(element: HTMLElement | null): void {
  element?.closest('main')?.scrollTo(0, 0)
}
