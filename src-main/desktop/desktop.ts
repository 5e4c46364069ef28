import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { app, BrowserWindow, dialog, Menu, nativeTheme } from 'electron'
import { defaultLabFolder } from '../foundation/locations.ts'
import { startEngine, type Engine } from './engine.ts'
import { buildMenu } from './menu.ts'
import { createPageSession, registerPageScheme } from './page-session.ts'
import { participantMode } from './participant-mode.ts'
import { relayMessages } from './relay.ts'
import { runsInHand, watchRuns } from './run-watch.ts'
import { readWindowState, saveWindowState } from './window-state.ts'
import { openWindow, tellPage } from './window.ts'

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
  relayMessages(window, participant, engine.dispatch)
  watchRuns(window, engine.dispatch)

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
    if (!participant.window()) void mayClose(window, engine).then(async (may) => may && quit())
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

async function mayClose(window: BrowserWindow, engine: Engine): Promise<boolean> {
  const runs = await runsInHand(engine.dispatch)
  if (runs.length === 0) return true
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: runs.length === 1 ? `“${runs[0].name}” has not finished.` : `${runs.length} runs have not finished.`,
    detail: 'Closing pauses the work. Nothing is lost: resume it from Runs.',
    buttons: ['Keep Running', 'Pause and Close'],
    defaultId: 0,
    cancelId: 0,
  })
  return response === 1
}
