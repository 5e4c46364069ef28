import type { z } from 'zod'
import type { kinds } from '../experiments/index.ts'
import { allKinds } from '../runs/kinds.ts'
import type { Lab } from '../store/lab.ts'
import { formRoutes } from './forms.ts'
import { runRoutes } from './runs.ts'
import { dataRoutes } from './data.ts'
import { modelRoutes } from './models.ts'
import { reportRoutes } from './reports.ts'
import { reviewRoutes } from './reviews.ts'
import { studyRoutes } from './studies.ts'

/** The routes that belong to no kind of experiment. The client's types derive from this list and from the kinds'. */
const features = [
  reportRoutes,
  formRoutes,
  runRoutes,
  modelRoutes,
  dataRoutes,
  studyRoutes,
  reviewRoutes,
] as const satisfies readonly ((lab: Lab) => object)[]

type Intersection<Union> = (Union extends unknown ? (value: Union) => void : never) extends (value: infer All) => void
  ? All
  : never

type KindRoutes = Extract<(typeof kinds)[number], { routes: unknown }>['routes']
export type Routes = Intersection<ReturnType<(typeof features)[number] | KindRoutes>>
export type RouteName = keyof Routes
export type InputOf<Name extends RouteName> = z.input<Routes[Name]['input']>
export type OutputOf<Name extends RouteName> = Awaited<ReturnType<Routes[Name]['handle']>>

export function createRoutes(lab: Lab): Routes {
  const ofKinds = allKinds.map((kind) => kind.routes?.(lab))
  return Object.assign({}, ...features.map((feature) => feature(lab)), ...ofKinds) as Routes
}
