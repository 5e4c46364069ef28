import * as icons from 'lucide-react'
import type { ComponentType } from 'react'
import { Home } from './screens/home/Home.tsx'
import { Judges } from './screens/judges/Judges.tsx'
import { Models } from './screens/models/Models.tsx'
import { NewExperiment } from './screens/new-experiment/NewExperiment.tsx'
import { Profiles } from './screens/profiles/Profiles.tsx'
import { Participant } from './screens/participant/Participant.tsx'
import { Personal } from './screens/personal/Personal.tsx'
import { Reviews } from './screens/reviews/Reviews.tsx'
import { Runs } from './screens/runs/Runs.tsx'
import { Studies } from './screens/studies/Studies.tsx'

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
  { path: '/new', title: 'New experiment', icon: icons.FlaskConical, section: 'Lab', Component: NewExperiment },
  { path: '/runs', title: 'Runs', icon: icons.ListChecks, section: 'Lab', Component: Runs },
  { path: '/judges', title: 'Judges', icon: icons.Scale, section: 'Lab', Component: Judges },
  { path: '/models', title: 'Models', icon: icons.Boxes, section: 'Machine', Component: Models },
  { path: '/profiles', title: 'Profiles', icon: icons.Contact, section: 'Explore', Component: Profiles },
  { path: '/personal', title: 'Personalise for me', icon: icons.UserRound, section: 'People', Component: Personal },
  { path: '/studies', title: 'Studies', icon: icons.Users, section: 'People', Component: Studies },
  { path: '/reviews', title: 'Blind review', icon: icons.EyeOff, section: 'People', Component: Reviews },
]

/** Shown alone, outside the frame. */
export const bareScreens: Pick<Screen, 'path' | 'Component'>[] = [{ path: '/participant', Component: Participant }]
