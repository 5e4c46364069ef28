import { useEffect, useState, type ReactNode } from 'react'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Loading } from '../../components/states.tsx'
import { PairChooser } from '../people/PairChooser.tsx'
import { Unlock } from '../people/passphrase.tsx'
import { Consent, Questions, Sheet, Writing } from './forms.tsx'
import type { Shown, View } from './participant-view.ts'
import { Trouble } from './Trouble.tsx'

const shownKey = 'persona-lab-pair'

export function Stage({ view, code, enrolled }: Shown): ReactNode {
  const unlock = useAction('participant.unlock')
  const retry = useAction('participant.retry')
  switch (view.stage) {
    case 'vacant':
      return <Sheet title="No study is under way">Please call the researcher.</Sheet>
    case 'loading':
      return <Loading />
    case 'ended':
      return (
        <Sheet title="This window is no longer in use">
          The turn that it showed has ended. Please call the researcher.
        </Sheet>
      )
    case 'unreachable':
      return (
        <Sheet title="Please call the researcher">
          <p>
            The study has been interrupted.{' '}
            {enrolled && 'None of your choices is lost, and you can go on under this code.'}
          </p>
          {enrolled && <p className="participant-code people-code">{code}</p>}
        </Sheet>
      )
    case 'locked':
      return (
        <Unlock
          title="Please call the researcher"
          action={{ ...unlock, mutate: (passphrase) => unlock.mutate({ passphrase }) }}
        >
          The lab has restarted, and needs the study's passphrase to go on.{' '}
          {enrolled && (
            <>
              {' '}
              None of your choices is lost, and your code is <strong className="people-code">{code}</strong>.
            </>
          )}
        </Unlock>
      )
    case 'consent':
      return <Consent code={code} text={view.text} />
    case 'writing':
      return <Writing {...view} />
    case 'waiting':
      return <Loading label="Writing the next two replies…" />
    case 'pair':
      return <Pair key={`${view.query} ${view.round}`} view={view} />
    case 'problem':
      return (
        <Sheet title="The next replies could not be written">
          <p>None of your choices is lost. Try again, or call the researcher.</p>
          <Trouble error={retry.error} />
          <div className="row">
            <Button variant="primary" busy={retry.isPending} onClick={() => retry.mutate({ code })}>
              Try again
            </Button>
          </div>
        </Sheet>
      )
    case 'questions':
      return <Questions {...view} />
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
        onChoose={(choice, milliseconds) =>
          choose.mutateAsync({ code, query, round, choice, milliseconds, shownBefore })
        }
      />
      <Trouble error={choose.error} />
    </div>
  )
}
