import { Notification, powerSaveBlocker, type BrowserWindow } from 'electron'
import type { Dispatch } from '../api/dispatch.ts'
import type { OutputOf } from '../api/routes.ts'
import { tellPage } from './window.ts'

type Run = OutputOf<'runs.list'>[number]

const pollMilliseconds = 2000

/** The runs that would pause if this app closed. Those of a command line carry on. */
export async function runsInHand(dispatch: Dispatch): Promise<Run[]> {
  return ((await listRuns(dispatch)) ?? []).filter(isInHand)
}

/** Keeps the machine awake during runs, shows their progress on the app's icon, and says when one ends. */
export function watchRuns(window: BrowserWindow, dispatch: Dispatch): void {
  let blocker: number | null = null
  let active = new Set<string>()

  async function look(): Promise<void> {
    const runs = await listRuns(dispatch)
    if (window.isDestroyed()) return
    setTimeout(look, pollMilliseconds)
    if (!runs) return
    for (const run of runs) if (active.has(run.id) && !isActive(run)) announce(window, run)
    active = new Set(runs.filter(isActive).map((run) => run.id))

    const progress = runs.find((run) => run.status === 'running')?.progress
    window.setProgressBar(progress?.total ? progress.done / progress.total : -1)
    if (active.size > 0) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker)
      blocker = null
    }
  }
  void look()
}

/** The page has its own notice. A hidden window means that a participant has the screen. */
function announce(window: BrowserWindow, run: Run): void {
  if (window.isFocused() || !(window.isVisible() || window.isMinimized())) return
  const body = run.cause ?? run.name
  const notification = new Notification({ title: `Run ${run.status}`, body })
  notification.on('click', () => {
    if (window.isMinimized()) window.restore()
    window.focus()
    tellPage(window, { type: 'navigate', path: `/runs/${run.id}` })
  })
  notification.show()
}

/** Null while the engine restarts. */
async function listRuns(dispatch: Dispatch): Promise<Run[] | null> {
  const answer = await dispatch('runs.list', {}, 'researcher')
  return answer.ok ? (answer.value as Run[]) : null
}

function isActive(run: Run): boolean {
  return run.status === 'running' || run.status === 'queued'
}

function isInHand(run: Run): boolean {
  return isActive(run) && run.here
}
