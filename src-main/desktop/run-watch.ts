import { Notification, powerSaveBlocker, type BrowserWindow } from 'electron'
import { tellPage } from './window.ts'
import { isActive, type ListedRun, type WorkInHand } from './work-in-hand.ts'

const pollMilliseconds = 2000

/** Keeps the machine awake during work, shows the progress of runs on the app's icon, and says when one ends. */
export function watchRuns(window: BrowserWindow, workInHand: () => Promise<WorkInHand>): void {
  let blocker: number | null = null
  let active = new Set<string>()

  async function look(): Promise<void> {
    const { runs, others } = await workInHand()
    if (window.isDestroyed()) return
    setTimeout(look, pollMilliseconds)
    for (const run of runs) if (active.has(run.id) && !isActive(run)) announce(window, run)
    active = new Set(runs.filter(isActive).map((run) => run.id))

    const progress = runs.find((run) => run.status === 'running')?.progress
    window.setProgressBar(progress?.total ? progress.done / progress.total : -1)
    if (active.size + others.length > 0) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker)
      blocker = null
    }
  }
  void look()
}

/** The page has its own notice. A hidden window means that a participant has the screen. */
function announce(window: BrowserWindow, run: ListedRun): void {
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
