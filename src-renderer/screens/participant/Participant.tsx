import { LogOut } from 'lucide-react'
import { useEffect, useState, type MouseEvent, type ReactNode } from 'react'
import { useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { TextField } from '../../components/fields.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Failed, Loaded } from '../../components/states.tsx'
import { isDesktop } from '../../host.ts'
import './participant.css'
import { Stage } from './Stage.tsx'

export function Participant(): ReactNode {
  const view = useRoute('participant.view', {}, { poll: (latest) => latest?.stage === 'waiting' && 20 })
  const withdraw = useAction('participant.withdraw')
  const [leaving, setLeaving] = useState(false)
  useEffect(() => void (document.title = 'Study'), [])
  const code = view.data && 'code' in view.data && view.data.stage !== 'withdrawn' ? view.data.code : null

  async function askToWithdraw(): Promise<void> {
    const body =
      'This ends your part in the study, and erases everything that you have written and chosen. It cannot be undone.'
    if (await askToConfirm({ title: 'Withdraw from the study?', body, action: 'Withdraw and erase', danger: true })) {
      withdraw.mutate({}, { onError: reportFailure })
    }
  }

  return (
    <div className="participant" onClickCapture={onClick}>
      <header className="participant-bar row">
        {code && (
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
        <Loaded query={view}>{(latest) => <Stage view={latest} />}</Loaded>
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
      onSubmit={() => leave.mutate({ passphrase }, { onError: () => setPassphrase('') })}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={leave.isPending}>
            Leave
          </Button>
        </>
      }
    >
      <TextField
        label="Passphrase"
        type="password"
        // A browser must not fill it in for the participant.
        autoComplete="new-password"
        hint="The study's passphrase, which the researcher has."
        value={passphrase}
        onChange={setPassphrase}
      />
      <Failed error={leave.error} />
    </Dialog>
  )
}
