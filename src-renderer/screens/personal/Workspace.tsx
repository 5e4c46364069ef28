import { useState, type ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import type { Scene } from '../../../src-main/studies/play/sitting.ts'
import type { Exchange, Workspace as State } from '../../../src-main/studies/personal.ts'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Select, TextArea } from '../../components/fields.tsx'
import { Progress } from '../../components/Progress.tsx'
import { Failed, Loading } from '../../components/states.tsx'
import { PairChooser } from '../people/PairChooser.tsx'
import { PersonaCard } from './PersonaCard.tsx'

const roundChoices = [0, 2, 4, 6, 10].map((rounds) => ({
  value: String(rounds),
  label: rounds === 0 ? 'No choices: just answer' : `${rounds} choices`,
}))

export function Workspace({
  workspace: { scene, open, exchanges, winner, pool, model },
}: {
  workspace: State
}): ReactNode {
  const retry = useAction('personal.retry')
  const cancel = useAction('personal.cancel')
  const [latest, ...earlier] = exchanges
  const activity = (
    <>
      {scene.stage === 'waiting' &&
        (scene.progress ? <Progress {...scene.progress} /> : <Loading label="Getting ready…" />)}
      {scene.stage === 'problem' && <Failed error={scene.message} onRetry={() => retry.mutate({})} />}
    </>
  )
  if (open) {
    return (
      <>
        <p className="people-request prose">{open.request}</p>
        {scene.stage === 'pair' && <Duel key={`${scene.query} ${scene.round}`} scene={scene} rounds={open.rounds} />}
        {activity}
        {scene.stage !== 'pair' && (
          <div className="row">
            <Button busy={cancel.isPending} onClick={() => cancel.mutate({})}>
              Cancel this request
            </Button>
          </div>
        )}
      </>
    )
  }
  return (
    <div className="people-narrow">
      {pool?.source === 'fallback' && (
        <Callout tone="warning">
          {model} could build no personas from your writing, so the shipped ones are used. Your writing still guides the
          replies.
        </Callout>
      )}
      {activity}
      {latest && (
        <Card title="Your best reply">
          <Answer exchange={latest} />
        </Card>
      )}
      <Composer title={latest ? 'Your next request' : 'Your first request'} />
      {winner && <PersonaCard persona={winner} model={model} />}
      {earlier.length > 0 && (
        <Card title="Earlier requests">
          {earlier.map((exchange, index) => (
            <Answer key={earlier.length - index} exchange={exchange} />
          ))}
        </Card>
      )}
    </div>
  )
}

function Composer({ title }: { title: string }): ReactNode {
  const [request, setRequest] = useState('')
  const [rounds, setRounds] = useState('4')
  const ask = useAction('personal.ask')
  const send = (): void => ask.mutate({ request, rounds: Number(rounds) }, { onSuccess: () => setRequest('') })
  return (
    <Card title={title}>
      <TextArea
        label="Request"
        hideLabel
        rows={3}
        placeholder="Ask anything"
        value={request}
        onChange={setRequest}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && send()}
      />
      <Failed error={ask.error} />
      <div className="row">
        <Select label="Choices to make" hideLabel options={roundChoices} value={rounds} onChange={setRounds} />
        <Button className="push" variant="primary" busy={ask.isPending} disabled={!request.trim()} onClick={send}>
          Ask
        </Button>
      </div>
    </Card>
  )
}

function Duel({
  scene: { query, round, left, right },
  rounds,
}: {
  scene: Extract<Scene, { stage: 'pair' }>
  rounds: number
}): ReactNode {
  const choose = useAction('personal.choose')
  return (
    <>
      <div className="row">
        <span className="muted">
          Choice {round + 1} of {rounds}: which do you like better?
        </span>
        <Button className="push" onClick={() => choose.mutate({ query, round, choice: 'skip', last: true })}>
          Enough, show the best
        </Button>
      </div>
      <PairChooser
        left={left}
        right={right}
        onChoose={(choice, milliseconds) => choose.mutateAsync({ query, round, choice, milliseconds })}
      />
      <Failed error={choose.error} />
    </>
  )
}

function Answer({ exchange: { request, reply, choices, endedEarly } }: { exchange: Exchange }): ReactNode {
  return (
    <article className="stack">
      <p className="people-bubble prose">{request}</p>
      {reply === null ? (
        <Callout tone="warning">The model wrote no reply to this. Try other words, or a shorter request.</Callout>
      ) : (
        <p className="prose">{reply}</p>
      )}
      <p className="muted small">
        After {counted(choices, 'choice')}
        {endedEarly &&
          '. No pair was left to ask about: the other replies were alike, already beaten, or could not be written.'}
      </p>
    </article>
  )
}
