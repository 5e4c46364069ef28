import { createContext, use, type ReactNode } from 'react'
import { Callout } from './Callout.tsx'

const WarningsContext = createContext<string[]>([])

/** The warnings that hold for whatever is drawn here. */
export function useWarnings(): string[] {
  return use(WarningsContext)
}

interface WarnedProps {
  warnings: string[]
  /** Shown in place of the list. */
  summary?: ReactNode
  children?: ReactNode
}

/** Shows warnings above results, and has each table and figure among those carry them when it is exported. */
export function Warned({ warnings, summary, children }: WarnedProps): ReactNode {
  const outer = useWarnings()
  const further = warnings.filter((warning) => !outer.includes(warning))
  return (
    <WarningsContext value={[...outer, ...further]}>
      {summary ??
        further.map((warning) => (
          <Callout key={warning} tone="warning">
            {warning}
          </Callout>
        ))}
      {children}
    </WarningsContext>
  )
}
