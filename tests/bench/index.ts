import { algorithm } from './algorithm.ts'
import { assistant } from './assistant.ts'
import { correction } from './correction.ts'
import { chatImport } from './chat-import.ts'
import { budget, oneGeneration } from './budget.ts'
import { dashboards, inspector } from './dashboards.ts'
import { lookahead } from './lookahead.ts'
import { memory } from './memory.ts'
import { modelTime } from './model-time.ts'
import { modules } from './modules.ts'
import { oversized } from './oversized.ts'
import { planAccuracy } from './plan-accuracy.ts'
import { quality } from './quality.ts'
import { scale } from './scale.ts'
import { servers } from './servers.ts'
import { stalls } from './stalls.ts'
import { pandas, tableMemory } from './tables.ts'
import { turnScoring } from './turn-scoring.ts'

export const benchmarks = {
  quality,
  budget,
  oneGeneration,
  algorithm,
  servers,
  modelTime,
  turnScoring,
  planAccuracy,
  scale,
  modules,
  memory,
  tableMemory,
  pandas,
  oversized,
  dashboards,
  inspector,
  stalls,
  lookahead,
  assistant,
  chatImport,
  correction,
}
