import { LogOut } from 'lucide-react'
import { useEffect, useState, type MouseEvent, type ReactNode } from 'react'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Callout } from '../../components/Callout.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Failed } from '../../components/states.tsx'
import { isDesktop } from '../../host.ts'
import { PassphraseField } from '../people/passphrase.tsx'
import { useParticipantView } from './participant-view.ts'
import './participant.css'
import { Stage } from './Stage.tsx'

export function Participant(): ReactNode {
  const { view, code, enrolled } = useParticipantView()
  const withdraw = useAction('participant.withdraw')
  const [leaving, setLeaving] = useState(false)
  useEffect(() => void (document.title = 'Study'), [])

  async function askToWithdraw(): Promise<void> {
    const body =
      'This ends your part in the study, and erases everything that you have written and chosen. It cannot be undone.'
    if (await askToConfirm({ title: 'Withdraw from the study?', body, action: 'Withdraw and erase', danger: true })) {
      withdraw.mutate({ code })
    }
  }

  return (
    <div className="participant" onClickCapture={onClick}>
      <header className="participant-bar row">
        {enrolled && (
          <>
            <span className="muted">
              Your code is <strong className="people-code">{code}</strong>
            </span>
            <Button variant="ghost" busy={withdraw.isPending} onClick={askToWithdraw}>
              Withdraw
            </Button>
          </>
        )}
        <Button className="push" variant="ghost" icon={LogOut} onClick={() => setLeaving(true)}>
          Researcher
        </Button>
      </header>
      <main className="participant-main">
        {withdraw.isError && view.stage !== 'withdrawn' && (
          <Callout tone="danger">
            The withdrawal did not go through. Please ask the researcher to erase your data.
          </Callout>
        )}
        <Stage view={view} code={code} enrolled={enrolled} />
      </main>
      {leaving && <Leave onClose={() => setLeaving(false)} />}
    </div>
  )
}

/** The second half of a double click must not press whatever the first half brought on screen. */
function onClick(event: MouseEvent): void {
  if (event.detail <= 1) return fillScreen()
  event.preventDefault()
  event.stopPropagation()
}

/** The desktop app's window is full screen already. A browser allows that only after a click. */
function fillScreen(): void {
  if (isDesktop || !document.fullscreenEnabled || document.fullscreenElement || document.querySelector('dialog[open]'))
    return
  document.documentElement.requestFullscreen().catch(reportFailure)
}

function Leave({ onClose }: { onClose: () => void }): ReactNode {
  const [passphrase, setPassphrase] = useState('')
  const leave = useAction('participant.leave')
  return (
    <Dialog
      title="Leave participant mode"
      onClose={onClose}
      error={leave.error}
      onSubmit={() => {
        leave.mutate({ passphrase })
        setPassphrase('')
      }}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={leave.isPending}>
            Leave
          </Button>
        </>
      }
    >
      <PassphraseField
        hint="The study's passphrase, which the researcher has."
        value={passphrase}
        onChange={setPassphrase}
      />
      <Failed error={leave.error} quiet />
    </Dialog>
  )
}
