// The published types are written by hand, so that they import nothing. This fails to compile if the code departs from them.
import type * as Published from '../../types/index.cjs'
import type { kinds } from '../experiments/index.ts'
import type * as Methods from '../methods/types.ts'

type Fits<Actual extends Declared, Declared> = Actual

type Summaries = { [Kind in (typeof kinds)[number] as Kind['name']]: ReturnType<Kind['summary']> }

export type Checks = [
  Fits<Summaries, Published.Summaries>,
  Fits<Required<Methods.MethodContext>, Omit<Published.MethodContext, 'random' | 'generate' | 'embed'>>,
  Fits<Methods.MethodQuery, Published.MethodQuery>,
  Fits<Methods.Verdict, Published.Verdict>,
]
