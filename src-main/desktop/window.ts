import path from 'node:path'
import { BrowserWindow, nativeTheme, type BrowserWindowConstructorOptions, type Session } from 'electron'
import { packageFolder, resourcePath } from '../foundation/locations.ts'
import type { ShellEvent } from './bridge.ts'
import { pageUrl } from './page-session.ts'

/** A sandboxed window that shows the page at `route`, and can go nowhere else. */
export function openWindow(session: Session, route: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Persona Lab',
    icon: resourcePath('icons', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0c0d0f' : '#f3f3f5',
    ...options,
    webPreferences: {
      session,
      preload: path.join(packageFolder, 'out', 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      ...options.webPreferences,
    },
  })
  const contents = window.webContents
  contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  contents.on('will-navigate', (event) => event.preventDefault())
  contents.on('render-process-gone', (_event, { reason }) => reason !== 'clean-exit' && contents.reload())
  void window.loadURL(`${pageUrl}#${route}`)
  return window
}

export function tellPage(window: BrowserWindow, event: ShellEvent): void {
  if (!window.isDestroyed()) window.webContents.send('event', event)
}
