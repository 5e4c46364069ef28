import type { ReactNode } from 'react'
import { Callout } from '../../components/Callout.tsx'
import { useUnplacedProblems } from '../../components/Form.tsx'

/** A failed action as a participant is told of it. The engine's own words are for the researcher. */
export function Trouble({ error }: { error: unknown }): ReactNode {
  const isAtItsField = useUnplacedProblems(error)?.length === 0
  if (!error || isAtItsField) return null
  return <Callout tone="danger">That did not go through. Please try again, or call the researcher.</Callout>
}
