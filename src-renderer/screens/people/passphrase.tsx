import { LockKeyhole } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button } from '../../components/Button.tsx'
import { TextField } from '../../components/fields.tsx'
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
    <form
      className="card unlock stack"
      onSubmit={(event) => {
        event.preventDefault()
        action.mutate(passphrase)
        setPassphrase('')
      }}
    >
      <LockKeyhole />
      <h2>{title}</h2>
      <p className="muted">{children}</p>
      <TextField
        label="Passphrase"
        type="password"
        autoComplete="new-password"
        autoFocus
        value={passphrase}
        onChange={setPassphrase}
      />
      <Failed error={action.error} />
      <Button type="submit" variant="primary" busy={action.isPending} disabled={!passphrase}>
        Unlock
      </Button>
      {extra}
    </form>
  )
}

/** Asks twice, since a typing slip would lock the data for good. The passphrase is null until both agree. */
export function useNewPassphrase(): { passphrase: string | null; fields: ReactNode } {
  const [first, setFirst] = useState('')
  const [second, setSecond] = useState('')
  const differs = second !== '' && !first.startsWith(second)
  return {
    passphrase: first !== '' && first === second ? first : null,
    fields: (
      <div className="people-fields">
        <TextField
          label="Passphrase"
          type="password"
          hint="At least 10 characters."
          value={first}
          onChange={setFirst}
        />
        <TextField
          label="Repeat it"
          type="password"
          hint={differs && <span className="people-fault">The two differ.</span>}
          value={second}
          onChange={setSecond}
        />
      </div>
    ),
  }
}
