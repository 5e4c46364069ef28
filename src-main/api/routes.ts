import type { z } from 'zod'
import type { Lab } from '../store/lab.ts'
import { formRoutes } from './forms.ts'
import { cohortRoutes } from './cohort.ts'
import { runRoutes } from './runs.ts'
import { dataRoutes } from './data.ts'
import { judgeRoutes } from './judges.ts'
import { likebenchRoutes } from './likebench.ts'
import { resultsRoutes } from './results.ts'
import { modelRoutes } from './models.ts'
import { reportRoutes } from './reports.ts'
import { reviewRoutes } from './reviews.ts'
import { studyRoutes } from './studies.ts'

/** Each feature's routes. The client's types derive from this list. */
const features = [
  resultsRoutes,
  reportRoutes,
  formRoutes,
  runRoutes,
  cohortRoutes,
  modelRoutes,
  dataRoutes,
  studyRoutes,
  reviewRoutes,
  likebenchRoutes,
  judgeRoutes,
] as const satisfies readonly ((lab: Lab) => object)[]

type Intersection<Union> = (Union extends unknown ? (value: Union) => void : never) extends (value: infer All) => void
  ? All
  : never

export type Routes = Intersection<ReturnType<(typeof features)[number]>>
export type RouteName = keyof Routes
export type InputOf<Name extends RouteName> = z.input<Routes[Name]['input']>
export type OutputOf<Name extends RouteName> = Awaited<ReturnType<Routes[Name]['handle']>>

export function createRoutes(lab: Lab): Routes {
  return Object.assign({}, ...features.map((feature) => feature(lab))) as Routes
}
