import { duels } from './duels/index.ts'
import { judges } from './judges/index.ts'
import { likebench } from './likebench/index.ts'

/** Every kind of experiment. runs/kind.ts says what one is. */
export const kinds = [duels, likebench, judges] as const
