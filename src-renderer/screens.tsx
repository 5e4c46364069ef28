import * as icons from 'lucide-react'
import type { ComponentType } from 'react'
import type { Run } from '../src-main/store/runs.ts'
import { Home } from './screens/home/Home.tsx'

export interface Screen {
  /** The screen also gets every path below this one. */
  path: string
  title: string
  icon: icons.LucideIcon
  section: 'Lab' | 'Explore' | 'People' | 'Machine'
  Component: ComponentType
}

/** The sidebar, in order within each section. */
export const screens: Screen[] = [
  { path: '/', title: 'Home', icon: icons.House, section: 'Lab', Component: Home },
  // screens
]

/** What a run's page shows under its header, by the run's kind. */
export const resultScreens: Record<string, ComponentType<{ run: Run }>> = {
  // results
}

/** Shown alone, outside the frame. */
export const bareScreens: Pick<Screen, 'path' | 'Component'>[] = [
  // bare
]
