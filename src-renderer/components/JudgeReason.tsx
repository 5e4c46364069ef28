import { useMutation } from '@tanstack/react-query'
import { MessageCircleQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './Button.tsx'
import { Failed } from './states.tsx'

interface ReasonProps {
  label?: string
  ask(): Promise<string>
}

/** Give it a `key` that names the judgement, so that a reason never stays under another one. */
export function JudgeReason({ label = 'Ask the judge why', ask }: ReasonProps): ReactNode {
  const reason = useMutation({ mutationFn: ask })
  if (reason.data !== undefined) {
    return (
      <p className="prose muted" role="status">
        “{reason.data}” <span className="small">The judge wrote this afterwards, and it changes no score.</span>
      </p>
    )
  }
  return (
    <div className="stack">
      <div className="row">
        <Button variant="ghost" icon={MessageCircleQuestion} busy={reason.isPending} onClick={() => reason.mutate()}>
          {label}
        </Button>
      </div>
      <Failed error={reason.error} />
    </div>
  )
}
