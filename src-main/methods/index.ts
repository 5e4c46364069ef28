import type { DuelMethodDefinition } from './types.ts'
import { doubleTs } from './double-ts.ts'
import { idTap } from './id-tap.ts'
import { knockout } from './knockout.ts'
import { pdo } from './pdo.ts'
import { pohf } from './pohf.ts'
import { random } from './random.ts'
import { scout } from './scout.ts'

export const duelMethods: DuelMethodDefinition[] = [random, knockout, doubleTs, pdo, pohf, idTap, scout]
