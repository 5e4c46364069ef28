import type { UseQueryResult } from '@tanstack/react-query'
import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './Button.tsx'
import { Callout } from './Callout.tsx'
import { useUnplacedProblems } from './Form.tsx'

interface EmptyProps {
  title: string
  icon?: LucideIcon
  action?: ReactNode
  /** What to do next. */
  children?: ReactNode
}

export function Empty({ title, icon: Icon, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      {Icon && <Icon />}
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  )
}

export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div className="loading" role="status">
      <LoaderCircle className="spin" /> {label}
    </div>
  )
}

interface FailedProps {
  error: unknown
  onRetry?: () => void
  /** Says nothing if fields show every problem, for a form that is small enough to be seen whole. */
  quiet?: boolean
}

/** Nothing while `error` is null, so that it can take an action's `error` as it is. */
export function Failed({ error, onRetry, quiet }: FailedProps): ReactNode {
  const unplaced = useUnplacedProblems(error)
  if (!error || (quiet && unplaced?.length === 0)) return null
  const message = error instanceof Error ? error.message : String(error)
  const rest = unplaced?.map((problem) => (problem.path ? `${problem.path}: ${problem.message}` : problem.message))
  return (
    <Callout tone="danger" action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}>
      {rest ? ['Check the marked fields. All that you typed is kept.', ...rest].join('\n') : message}
    </Callout>
  )
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>
  label?: string
  children: (data: Data) => ReactNode
}

/** A route's answer, or its loading or failed state. */
export function Loaded<Data>({ query, label, children }: LoadedProps<Data>): ReactNode {
  if (query.isError) return <Failed error={query.error} onRetry={query.refetch} />
  return query.isPending ? <Loading label={label} /> : children(query.data)
}
