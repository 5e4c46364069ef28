import type { ComponentType } from 'react'
import type { Run } from '../../../src-main/store/runs.ts'
import { DuelResults } from '../duel-results/DuelResults.tsx'
import { JudgeResults } from '../judges/JudgeResults.tsx'
import { LikeBenchResults } from '../likebench-results/LikeBenchResults.tsx'

/** What a run's page shows under its header, by the run's kind. */
export const resultScreens: Record<string, ComponentType<{ run: Run }>> = {
  duels: DuelResults,
  likebench: LikeBenchResults,
  judges: JudgeResults,
}
