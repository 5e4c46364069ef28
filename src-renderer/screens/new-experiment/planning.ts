import { useEffect, useState } from 'react'
import { useRoute } from '../../api.ts'
import { entriesOf, type Draft } from './draft.ts'

const settleMilliseconds = 500

export interface Planning {
  /** The draft without its name, which plays no part in a plan. */
  spec: Draft
  /** What must be chosen before there can be a plan. */
  lack: string | null
  /** The spec as it was when the typing last paused, as JSON. Null while there is nothing to plan. */
  settled: string | null
  isOutdated: boolean
  /** Why the engine refuses the settled spec. */
  error: Error | null
}

/** Plans the draft as it is typed, so that a problem stands at its field before the run is started. */
export function usePlanning({ name: _name, ...spec }: Draft): Planning {
  const typed = JSON.stringify(spec)
  const paused = useSettled(typed)
  const planned = JSON.parse(paused) as Draft
  const lack = lackOf(spec)
  const enabled = lack === null && lackOf(planned) === null && planned.kind === spec.kind
  const { error } = useRoute('runs.plan', { spec: planned, pilot: false }, { enabled })
  return { spec, lack, settled: enabled ? paused : null, isOutdated: paused !== typed, error: enabled ? error : null }
}

function lackOf(draft: Draft): string | null {
  if (draft.kind === 'duels') return draft.data ? null : 'Choose data to see what the run would take.'
  const assistants = entriesOf(draft.assistants, 'model')
  const named = draft.rescore || (assistants.length > 0 && assistants.every(({ model }) => model))
  return named ? null : 'Choose each assistant’s model to see what the run would take.'
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), settleMilliseconds)
    return () => clearTimeout(timer)
  }, [text])
  return settled
}
