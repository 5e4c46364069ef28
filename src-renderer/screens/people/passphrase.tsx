import { useMutation } from '@tanstack/react-query'
import { LockKeyhole } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button } from '../../components/Button.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { TextField } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { notify } from '../../components/notices.tsx'
import { Failed } from '../../components/states.tsx'
import './people.css'

interface UnlockProps {
  title: string
  action: { mutate(passphrase: string): void; isPending: boolean; error: unknown }
  children: ReactNode
  extra?: ReactNode
}

export function Unlock({ title, action, children, extra }: UnlockProps): ReactNode {
  const [passphrase, setPassphrase] = useState('')
  return (
    <Form
      className="card unlock stack"
      error={action.error}
      onSubmit={() => {
        action.mutate(passphrase)
        setPassphrase('')
      }}
    >
      <LockKeyhole />
      <h2>{title}</h2>
      <p className="muted">{children}</p>
      <PassphraseField autoFocus value={passphrase} onChange={setPassphrase} />
      <Failed error={action.error} quiet />
      <Button type="submit" variant="primary" busy={action.isPending} disabled={!passphrase}>
        Unlock
      </Button>
      {extra}
    </Form>
  )
}

export function PassphraseField(props: Partial<Parameters<typeof TextField>[0]> & Entry): ReactNode {
  // "new-password", because a browser must not fill it in for a participant.
  return <TextField label="Passphrase" path="passphrase" type="password" autoComplete="new-password" {...props} />
}

interface Entry {
  value: string
  onChange: (value: string) => void
}

/** Asks twice, since a typing slip would lock the data for good. The passphrase is null until both agree. */
export function useNewPassphrase(
  label = 'Passphrase',
  path = 'passphrase',
): { passphrase: string | null; fields: ReactNode } {
  const [first, setFirst] = useState('')
  const [second, setSecond] = useState('')
  const differs = second !== '' && !first.startsWith(second)
  return {
    passphrase: first !== '' && first === second ? first : null,
    fields: (
      <div className="people-fields">
        <PassphraseField label={label} path={path} hint="At least 10 characters." value={first} onChange={setFirst} />
        <PassphraseField
          label="Repeat it"
          path={undefined}
          error={differs ? 'The two differ.' : undefined}
          value={second}
          onChange={setSecond}
        />
      </div>
    ),
  }
}

interface ChangeProps {
  change: (passphrases: { passphrase: string; newPassphrase: string }) => Promise<unknown>
  onClose: () => void
}

export function ChangePassphrase({ change, onClose }: ChangeProps): ReactNode {
  const [passphrase, setPassphrase] = useState('')
  const { passphrase: newPassphrase, fields } = useNewPassphrase('New passphrase', 'newPassphrase')
  const action = useMutation({
    mutationFn: change,
    // Neither passphrase stays in the page's memory.
    gcTime: 0,
    onSuccess() {
      notify('The passphrase is changed.')
      onClose()
    },
  })
  return (
    <Dialog
      title="Change the passphrase"
      error={action.error}
      onClose={onClose}
      onSubmit={() => newPassphrase && action.mutate({ passphrase, newPassphrase })}
      actions={
        <Button type="submit" variant="primary" busy={action.isPending} disabled={!passphrase || !newPassphrase}>
          Change passphrase
        </Button>
      }
    >
      <PassphraseField label="Current passphrase" value={passphrase} onChange={setPassphrase} />
      {fields}
      <p className="muted">Copies of the lab folder that were made before still open with the old one.</p>
      <Failed error={action.error} quiet />
    </Dialog>
  )
}
