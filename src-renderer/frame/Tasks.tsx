import type { ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { call, useRoute } from '../api.ts'
import { Button } from '../components/Button.tsx'
import { Callout } from '../components/Callout.tsx'
import { reportFailure } from '../components/notices.tsx'
import { Progress } from '../components/Progress.tsx'

/** Quicker work would only flash by. */
const shownAfterSeconds = 2

/** The engine's heavy work, among the notices, so that it can be followed and cancelled from any screen. */
export function Tasks(): ReactNode {
  const { data = [] } = useRoute('tasks.list', {}, { poll: 1000 })
  const shown = data.filter(({ seconds }) => seconds >= shownAfterSeconds)
  if (shown.length === 0) return null
  return createPortal(
    shown.map(({ id, title, progress }) => (
      <Callout
        key={id}
        action={<Button onClick={() => call('tasks.cancel', { id }).catch(reportFailure)}>Cancel</Button>}
      >
        {title}…{progress && <Progress {...progress} />}
      </Callout>
    )),
    document.querySelector('.notices')!,
  )
}
