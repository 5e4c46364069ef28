import { useState, type ReactNode } from 'react'
import { createRoot } from 'react-dom/client'
import { Button } from './Button.tsx'
import { Dialog } from './Dialog.tsx'
import { TextField } from './fields.tsx'

interface Question {
  title: string
  /** The verb on the button that agrees. */
  action: string
}

interface TextQuestion extends Question {
  label: string
  hint?: string
  initial?: string
}

export function askToConfirm({
  title,
  body,
  action,
  danger,
}: Question & { body: ReactNode; danger?: boolean }): Promise<boolean> {
  return ask((answer) => (
    <Dialog
      title={title}
      onClose={() => answer(false)}
      onSubmit={() => answer(true)}
      actions={
        <>
          <Button onClick={() => answer(false)}>Go back</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'}>
            {action}
          </Button>
        </>
      }
    >
      <div className="prose">{body}</div>
    </Dialog>
  ))
}

/** Null if the user declines. */
export function askText(question: TextQuestion): Promise<string | null> {
  return ask((answer) => <TextDialog {...question} answer={answer} />)
}

function TextDialog({
  title,
  action,
  label,
  hint,
  initial = '',
  answer,
}: TextQuestion & { answer: (text: string | null) => void }): ReactNode {
  const [text, setText] = useState(initial)
  return (
    <Dialog
      title={title}
      onClose={() => answer(null)}
      onSubmit={() => answer(text.trim())}
      actions={
        <>
          <Button onClick={() => answer(null)}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!text.trim()}>
            {action}
          </Button>
        </>
      }
    >
      <TextField label={label} hint={hint} value={text} onChange={setText} onFocus={(event) => event.target.select()} />
    </Dialog>
  )
}

function ask<Value>(draw: (answer: (value: Value) => void) => ReactNode): Promise<Value> {
  const holder = document.body.appendChild(document.createElement('div'))
  const root = createRoot(holder)
  return new Promise<Value>((resolve) => root.render(draw(resolve))).finally(() => {
    root.unmount()
    holder.remove()
  })
}
