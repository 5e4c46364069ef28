import { Menu, type BrowserWindow } from 'electron'
import { createPageSession } from './page-session.ts'
import { openWindow } from './window.ts'

export interface ParticipantMode {
  /** The participant's window, while there is one. */
  window(): BrowserWindow | null
  enter(): void
  leave(): void
}

/** Swaps the researcher's window for a full-screen one with no menu, no developer tools and no way to close it. */
export function participantMode(researcherWindow: BrowserWindow): ParticipantMode {
  const session = createPageSession('participant')
  const menu = Menu.getApplicationMenu()
  let window: BrowserWindow | null = null
  return {
    window: () => window,
    enter() {
      if (window) return
      Menu.setApplicationMenu(null)
      window = openWindow(session, '/participant', {
        kiosk: true,
        fullscreen: true,
        frame: false,
        minimizable: false,
        webPreferences: { devTools: false },
      })
      window.on('close', (event) => event.preventDefault())
      researcherWindow.hide()
    },
    leave() {
      if (!window) return
      Menu.setApplicationMenu(menu)
      researcherWindow.show()
      window.destroy()
      window = null
      void session.clearStorageData()
    },
  }
}
