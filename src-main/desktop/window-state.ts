import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { app, nativeTheme, screen, type BrowserWindow, type Rectangle } from 'electron'
import { z } from 'zod'

const windowState = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  maximized: z.boolean(),
  theme: z.enum(['system', 'light', 'dark']),
})

type WindowState = Omit<z.infer<typeof windowState>, 'bounds'> & { bounds: Partial<Rectangle> }

const firstState: WindowState = { bounds: { width: 1320, height: 860 }, maximized: false, theme: 'system' }

const stateFile = (): string => path.join(app.getPath('userData'), 'window.json')

/** As the window was left, unless its display has gone. */
export function readWindowState(): WindowState {
  if (!existsSync(stateFile())) return firstState
  try {
    const state = windowState.parse(JSON.parse(readFileSync(stateFile(), 'utf8')))
    const { x, y, width, height } = state.bounds
    const area = screen.getDisplayMatching(state.bounds).workArea
    const visible = x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y
    return visible ? state : { ...state, bounds: firstState.bounds }
  } catch (error) {
    console.error(`Ignoring ${stateFile()}:`, error)
    return firstState
  }
}

export function saveWindowState(window: BrowserWindow): void {
  const state = { bounds: window.getNormalBounds(), maximized: window.isMaximized(), theme: nativeTheme.themeSource }
  writeFileSync(`${stateFile()}.new`, JSON.stringify(state))
  renameSync(`${stateFile()}.new`, stateFile())
}
