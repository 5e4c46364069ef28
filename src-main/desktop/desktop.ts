import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { app, BrowserWindow, dialog, Menu, nativeTheme } from 'electron'
import { isHandedOver } from '../api/handover.ts'
import { defaultLabFolder } from '../foundation/locations.ts'
import { startEngine } from './engine.ts'
import { buildMenu } from './menu.ts'
import { createPageSession, registerPageScheme } from './page-session.ts'
import { participantMode } from './participant-mode.ts'
import { relayMessages } from './relay.ts'
import { watchRuns } from './run-watch.ts'
import { readWindowState, saveWindowState } from './window-state.ts'
import { openWindow, tellPage } from './window.ts'
import { isActive, workTracker, type WorkInHand } from './work-in-hand.ts'

const lab = path.resolve(app.commandLine.getSwitchValue('lab') || defaultLabFolder)
const page = app.commandLine.getSwitchValue('page') || null

// Electron's single-instance lock lies in this folder, which makes it one app per lab.
const shellFolder = path.join(lab, 'desktop')
mkdirSync(shellFolder, { recursive: true })
app.setPath('userData', shellFolder)
app.setName('Persona Lab')
registerPageScheme()

if (app.requestSingleInstanceLock({ page })) void app.whenReady().then(open)
else app.exit()

function open(): void {
  const state = readWindowState()
  nativeTheme.themeSource = state.theme
  const engine = startEngine(lab, {
    onRestart: (ending) => tellPage(window, { type: 'engine-restarted', ending }),
    onFailure(message) {
      dialog.showErrorBox('Persona Lab cannot go on', message)
      app.exit(1)
    },
  })
  const bounds = { ...state.bounds, minWidth: 1024, minHeight: 600 }
  const window = openWindow(createPageSession('researcher'), page ?? '/', bounds)
  if (state.maximized) window.maximize()
  Menu.setApplicationMenu(buildMenu(window, lab))
  const participant = participantMode(window)
  // The researcher's page gets no answer until it is known whose screen this is.
  const settled = isHandedOver(engine.dispatch).then((taken) => taken && participant.enter())
  relayMessages(window, participant, (...call) => settled.then(() => engine.dispatch(...call)))
  const workInHand = workTracker(engine.dispatch)
  watchRuns(window, workInHand)

  let quitting = false
  async function quit(): Promise<void> {
    if (quitting) return
    quitting = true
    try {
      saveWindowState(window)
    } finally {
      for (const each of BrowserWindow.getAllWindows()) each.hide()
      await engine.stop()
      app.exit()
    }
  }

  window.on('close', (event) => {
    event.preventDefault()
    if (!participant.window()) void workInHand().then(async (work) => (await mayClose(window, work)) && quit())
  })
  app.on('second-instance', (_event, _argv, _folder, request) => {
    const front = participant.window() ?? window
    if (front.isMinimized()) front.restore()
    front.focus()
    const wanted = (request as { page: string | null }).page
    if (wanted) tellPage(window, { type: 'navigate', path: wanted })
  })
  // `disconnect` comes when the command that opened the app ends.
  for (const ending of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(ending, quit)
  process.send?.('opened', (alreadyEnded: Error | null) => alreadyEnded && void quit())
}

async function mayClose(window: BrowserWindow, work: WorkInHand): Promise<boolean> {
  // The runs of a command line carry on.
  const runs = work.runs.filter((run) => isActive(run) && run.here)
  if (runs.length + work.others.length === 0) return true
  const ofRuns = runs.length === 1 ? `“${runs[0].name}” has not finished.` : `${runs.length} runs have not finished.`
  const pausing = runs.length > 0 ? ['Closing pauses a run, and nothing of it is lost: resume it from Runs.'] : []
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: runs.length > 0 ? ofRuns : 'Work is under way.',
    detail: [...pausing, ...work.others].join('\n'),
    buttons: ['Keep Running', runs.length > 0 ? 'Pause and Close' : 'Stop and Close'],
    defaultId: 0,
    cancelId: 0,
  })
  return response === 1
}
