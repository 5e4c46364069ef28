import { useEffect, useState } from 'react'
import { RouteError, useRoute, type OutputOf } from '../../api.ts'
import { useParticipantOfTab } from '../../transport.ts'

export type View = OutputOf<'participant.view'> | { stage: 'loading' } | { stage: 'unreachable' }

export interface Shown {
  view: View
  /** What this window's requests name. It is empty until the lab is handed over. */
  code: string
  /** There is data under the code, so the person needs to see it. */
  enrolled: boolean
}

const pollMilliseconds = 1000

/** A window belongs to the first participant that it shows, and shows no other until it is handed over again. */
export function useParticipantView(): Shown {
  const { own } = useParticipantOfTab()
  const code = own?.code ?? ''
  // The host has taken back this tab's token.
  const [hasLeft, setHasLeft] = useState(false)
  const current = useRoute('participant.identify', {}, { enabled: !own && !hasLeft, poll: pollMilliseconds })
  const latest = useRoute(
    'participant.view',
    { code },
    { enabled: !!own && !hasLeft, watch: true, poll: (view) => (view?.stage === 'waiting' ? 20 : pollMilliseconds) },
  )

  const query = own ? latest : current
  let view: View = (own ? latest.data : current.data === null && { stage: 'vacant' }) || { stage: 'loading' }
  // Not `isError`, which is false again while a query with no data is retried.
  if (query.errorUpdatedAt > query.dataUpdatedAt) view = { stage: 'unreachable' }
  if (!hasLeft && query.error instanceof RouteError && query.error.kind === 'forbidden') setHasLeft(true)
  if (hasLeft) view = { stage: 'ended' }
  const isOver = view.stage === 'withdrawn' || view.stage === 'ended'
  const enrolled = !isOver && ('code' in view || !!own?.enrolled)

  const found = current.isFetchedAfterMount ? current.data : undefined
  useEffect(() => {
    if (!own && found) useParticipantOfTab.setState({ own: found })
    // Remembered, so that the code can be shown while the engine cannot be asked.
    else if (own && own.enrolled !== enrolled) useParticipantOfTab.setState({ own: { ...own, enrolled } })
  }, [own, found, enrolled])
  return { view, code, enrolled }
}
