import type { DuelMethodDefinition } from '../types.ts'
import { knockout } from './knockout.ts'
import { random } from './random.ts'
import { scout } from './scout.ts'

export const duelMethods: DuelMethodDefinition[] = [random, knockout, scout]
