import { useEffect, useState, type ReactNode } from 'react'
import { useAction, type OutputOf } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Failed, Loading } from '../../components/states.tsx'
import { PairChooser } from '../people/PairChooser.tsx'
import { Unlock } from '../people/passphrase.tsx'
import { Consent, Questions, Sheet, Writing } from './forms.tsx'

type View = OutputOf<'participant.view'>

const shownKey = 'persona-lab-pair'

export function Stage({ view }: { view: View }): ReactNode {
  const unlock = useAction('participant.unlock')
  const retry = useAction('participant.retry')
  switch (view.stage) {
    case 'vacant':
      return <Sheet title="No study is under way">Please call the researcher.</Sheet>
    case 'locked':
      return (
        <Unlock
          title="Please call the researcher"
          action={{ ...unlock, mutate: (passphrase) => unlock.mutate({ passphrase }) }}
        >
          The lab has restarted, and needs the study's passphrase to go on. None of your choices is lost.
        </Unlock>
      )
    case 'consent':
      return <Consent text={view.text} />
    case 'writing':
      return <Writing question={view.question} />
    case 'waiting':
      return <Loading label="Writing the next two replies…" />
    case 'pair':
      return <Pair key={`${view.query} ${view.round}`} view={view} />
    case 'problem':
      return (
        <Sheet title="The next replies could not be written">
          <p>None of your choices is lost. Try again, or call the researcher.</p>
          <Failed error={retry.error} />
          <div className="row">
            <Button variant="primary" busy={retry.isPending} onClick={() => retry.mutate({})}>
              Try again
            </Button>
          </div>
        </Sheet>
      )
    case 'questions':
      return <Questions questions={view.questions} />
    case 'done':
      return (
        <Sheet title="Thank you. You have finished.">
          <p>
            Please note your code. Your name is not stored, so the code is the only way to have your data erased later.
          </p>
          <p className="participant-code people-code">{view.code}</p>
        </Sheet>
      )
    case 'withdrawn':
      return (
        <Sheet title="Your data has been erased">
          <p>
            All that is kept is a receipt, saying that the data of <strong className="people-code">{view.code}</strong>{' '}
            was erased on {view.erasedOn}.
          </p>
        </Sheet>
      )
  }
}

function Pair({
  view: { code, query, round, request, left, right, done, total },
}: {
  view: Extract<View, { stage: 'pair' }>
}): ReactNode {
  const choose = useAction('participant.choose')
  // A reload starts the clock again, and the engine cannot see one.
  const pair = `${code} ${query} ${round}`
  const [shownBefore] = useState(() => sessionStorage.getItem(shownKey) === pair)
  useEffect(() => sessionStorage.setItem(shownKey, pair), [pair])
  return (
    <div className="participant-pair">
      <progress aria-label="Your progress" max={total} value={done} />
      <div>
        <h1 className="participant-lead muted">Which reply to this request do you like better?</h1>
        <p className="people-request prose">{request}</p>
      </div>
      <PairChooser
        left={left}
        right={right}
        onChoose={(choice, milliseconds) => choose.mutateAsync({ query, round, choice, milliseconds, shownBefore })}
      />
      <Failed error={choose.error} />
    </div>
  )
}
