import { useState, type ReactNode } from 'react'
import { Checkbox } from '../../components/fields.tsx'

/** What deleting a run takes with it. */
export function DeleteChoice({ onWithCalls }: { onWithCalls(withCalls: boolean): void }): ReactNode {
  const [withCalls, setWithCalls] = useState(false)
  return (
    <div className="run-delete">
      <p>
        Its results are removed from this lab, with any ratings that people gave in a review of it. This cannot be
        undone.
      </p>
      <Checkbox
        label="Also delete its model calls"
        hint="The stored prompts and replies that no other run uses. This frees their space, and running the spec again asks for them anew."
        checked={withCalls}
        onChange={(checked) => {
          setWithCalls(checked)
          onWithCalls(checked)
        }}
      />
    </div>
  )
}
