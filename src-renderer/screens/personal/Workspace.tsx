import { type ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import type { ElicitationState } from '../../../src-main/studies/play/elicitation.ts'
import type { Exchange } from '../../../src-main/studies/personal/workspace.ts'
import { call, useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Select, TextArea } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Progress } from '../../components/Progress.tsx'
import { Failed, Loading } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import { PairChooser } from '../people/PairChooser.tsx'
import { useVaultDraft } from '../people/vault-draft.ts'
import type { OpenVault, Vault } from './open-vault.ts'
import { PersonaCard } from './PersonaCard.tsx'

const roundChoices = [0, 2, 4, 6, 10].map((rounds) => ({
  value: String(rounds),
  label: rounds === 0 ? 'No choices: just answer' : `${rounds} choices`,
}))

export function Workspace({ workspace }: { workspace: OpenVault }): ReactNode {
  const { vault, scene, open, exchanges, winner, pool, model } = workspace
  const retry = useAction('personal.retry')
  const cancel = useAction('personal.cancel')
  const [latest, ...earlier] = exchanges
  const activity = (
    <>
      {scene.stage === 'waiting' &&
        (scene.progress ? <Progress {...scene.progress} /> : <Loading label="Getting ready…" />)}
      {scene.stage === 'problem' && <Failed error={scene.message} onRetry={() => retry.mutate({ vault })} />}
    </>
  )
  if (open) {
    return (
      <>
        <p className="people-request prose">{open.request}</p>
        {scene.stage === 'pair' && (
          <Duel key={JSON.stringify(scene)} vault={vault} scene={scene} rounds={open.rounds} />
        )}
        {activity}
        {scene.stage !== 'pair' && (
          <div className="row">
            <Button
              busy={cancel.isPending}
              onClick={() => cancel.mutate({ vault, request: open.request }, { onError: reportFailure })}
            >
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
          <ExchangeView exchange={latest} />
        </Card>
      )}
      <Composer vault={vault} title={latest ? 'Your next request' : 'Your first request'} />
      {winner && <PersonaCard workspace={workspace} />}
      {earlier.length > 0 && (
        <Card title="Earlier requests">
          {earlier.map((exchange, index) => (
            <ExchangeView key={earlier.length - index} exchange={exchange} />
          ))}
        </Card>
      )}
    </div>
  )
}

function Composer({ vault, title }: { vault: Vault; title: string }): ReactNode {
  const stored = useRoute('personal.draft', { vault }, { version: 'request' })
  const request = useVaultDraft(stored.data ?? '', (text) => call('personal.saveDraft', { vault, text }))
  const rounds = useDraft('personal rounds', '4')
  const ask = useAction('personal.ask')
  const send = (): void =>
    ask.mutate({ vault, request: request.value, rounds: Number(rounds.value) }, { onSuccess: () => request.set('') })
  return (
    <Card title={title}>
      <Form className="stack" error={ask.error} onSubmit={send}>
        <TextArea
          label="Request"
          hideLabel
          path="request"
          hint={request.warning}
          rows={3}
          placeholder="Ask anything"
          value={request.value}
          onChange={request.set}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && send()}
        />
        <Failed error={ask.error} quiet />
        <div className="row">
          <Select label="Choices to make" hideLabel options={roundChoices} value={rounds.value} onChange={rounds.set} />
          <Button
            type="submit"
            className="push"
            variant="primary"
            busy={ask.isPending}
            disabled={!request.value.trim()}
          >
            Ask
          </Button>
        </div>
      </Form>
    </Card>
  )
}

function Duel({
  vault,
  scene: { query, round, request, left, right },
  rounds,
}: {
  vault: Vault
  scene: Extract<ElicitationState, { stage: 'pair' }>
  rounds: number
}): ReactNode {
  const choose = useAction('personal.choose')
  const pair = { vault, query, round, shown: { request, left, right } }
  // A notice, because a pair that was refused as stale leaves the screen.
  const onError = reportFailure
  return (
    <>
      <div className="row">
        <span className="muted">
          Choice {round + 1} of {rounds}: which do you like better?
        </span>
        <Button className="push" onClick={() => choose.mutate({ ...pair, choice: 'skip', last: true }, { onError })}>
          Enough, show the best
        </Button>
      </div>
      <PairChooser
        left={left}
        right={right}
        onChoose={(choice, milliseconds) => choose.mutateAsync({ ...pair, choice, milliseconds }, { onError })}
      />
    </>
  )
}

function ExchangeView({ exchange: { request, reply, choices, endedEarly } }: { exchange: Exchange }): ReactNode {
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
