import { app, Menu, nativeTheme, shell, type BrowserWindow, type MenuItemConstructorOptions } from 'electron'
import type { ShellEvent } from './bridge.ts'
import { tellPage } from './window.ts'

const separator = { type: 'separator' } as const
const themes = { system: 'Follow the System', light: 'Light', dark: 'Dark' } as const

export function buildMenu(window: BrowserWindow, lab: string): Menu {
  const mac = process.platform === 'darwin'
  const item = (label: string, accelerator: string, event: ShellEvent): MenuItemConstructorOptions => ({
    id: label,
    label,
    accelerator,
    click: () => tellPage(window, event),
  })
  const go = (label: string, accelerator: string, path: string): MenuItemConstructorOptions =>
    item(label, accelerator, { type: 'navigate', path })

  return Menu.buildFromTemplate([
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        go('New Experiment', 'CmdOrCtrl+N', '/new'),
        item('Open Spec…', 'CmdOrCtrl+O', { type: 'command', command: 'open-spec' }),
        item('Import Run…', 'CmdOrCtrl+I', { type: 'command', command: 'import-run' }),
        separator,
        { label: 'Show Lab Folder', click: () => void shell.openPath(lab) },
        separator,
        { role: mac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        {
          label: 'Appearance',
          submenu: (['system', 'light', 'dark'] as const).map((theme) => ({
            id: theme,
            label: themes[theme],
            type: 'radio',
            checked: nativeTheme.themeSource === theme,
            click: () => void (nativeTheme.themeSource = theme),
          })),
        },
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        separator,
        { role: 'togglefullscreen' },
        { role: 'reload' },
        { role: 'toggleDevTools', visible: !app.isPackaged },
      ],
    },
    {
      label: '&Go',
      submenu: [
        // The page handles this key itself, as it does in a browser.
        { ...item('Go To…', 'CmdOrCtrl+K', { type: 'command', command: 'go-to' }), registerAccelerator: false },
        separator,
        go('Home', 'CmdOrCtrl+1', '/'),
        go('Runs', 'CmdOrCtrl+2', '/runs'),
        go('Profiles', 'CmdOrCtrl+3', '/profiles'),
        go('Studies', 'CmdOrCtrl+4', '/studies'),
        go('Models', 'CmdOrCtrl+,', '/models'),
        separator,
        item('Back', mac ? 'Cmd+[' : 'Alt+Left', { type: 'command', command: 'back' }),
        item('Forward', mac ? 'Cmd+]' : 'Alt+Right', { type: 'command', command: 'forward' }),
      ],
    },
    mac ? { role: 'windowMenu' } : { role: 'help', submenu: [{ role: 'about' }] },
  ])
}
