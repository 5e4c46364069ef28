import { useEffect, useState } from 'react'
import { useRoute } from '../../api.ts'

/** Lets the screen that was asked for draw first. */
const delayMilliseconds = 500

/** Replays the trial that the inspector and the persona map open with, while the user reads another screen. */
export function ReplayAhead({ run }: { run: string }): null {
  const [isDue, setDue] = useState(false)
  useEffect(() => {
    const timer = setTimeout(setDue, delayMilliseconds, true)
    return () => clearTimeout(timer)
  }, [])
  const view = useRoute('results.query', { run }, { enabled: isDue }).data
  const trial = view?.trialId ?? ''
  const first = useRoute('results.choices', { trial, query: 1 }, { enabled: isDue && Boolean(view?.rounds.length) })
  useRoute('results.explain', { trial, query: view?.queries.length ?? 1 }, { enabled: isDue && first.isSuccess })
  return null
}
