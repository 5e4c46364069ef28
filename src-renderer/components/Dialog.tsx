import { X } from 'lucide-react'
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react'
import { Button } from './Button.tsx'
import { Form } from './Form.tsx'

interface DialogProps {
  title: string
  onClose: () => void
  /** Called by Enter and by a `type="submit"` button. */
  onSubmit?: () => void
  /** As for a `<Form>`. */
  error?: unknown
  actions?: ReactNode
  wide?: boolean
  children?: ReactNode
}

/** Modal for as long as it is rendered. Focus starts on the first control, and returns to where it was. */
export function Dialog({ title, onClose, onSubmit, error, actions, wide, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    dialog.querySelector<HTMLElement>('input, select, textarea')?.focus()
    return () => dialog.close()
  }, [])
  return (
    <dialog ref={ref} className={wide ? 'dialog dialog-wide' : 'dialog'} aria-labelledby={titleId} onClose={onClose}>
      <Form className="stack" error={error} onSubmit={onSubmit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        {actions && <div className="row dialog-actions">{actions}</div>}
      </Form>
      <Button className="dialog-close" variant="ghost" icon={X} aria-label="Close" onClick={onClose} />
    </dialog>
  )
}
