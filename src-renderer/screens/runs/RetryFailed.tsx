import { RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { reportFailure } from '../../components/notices.tsx'
import type { ListedRun } from './run-list.ts'

/** Shown only on a finished run with failures that a model could mend. */
export function RetryFailed({ run: { id, status, updatedAt } }: { run: ListedRun }): ReactNode {
  const enabled = status === 'finished'
  const { data: canRetry } = useRoute('runs.canRetry', { id }, { enabled, version: updatedAt, keepPrevious: false })
  const retry = useAction('runs.retryFailed')
  return (
    canRetry && (
      <Button
        icon={RotateCcw}
        busy={retry.isPending}
        title="Asks again for the replies that were blank, refused or invalid"
        onClick={() => retry.mutate({ id }, { onError: reportFailure })}
      >
        Retry failed calls
      </Button>
    )
  )
}
