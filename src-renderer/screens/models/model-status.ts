import type { UseQueryResult } from '@tanstack/react-query'
import { useRoute, type OutputOf } from '../../api.ts'

export type MachineStatus = OutputOf<'models.status'>

/** Asking takes about a second, so an answer serves every screen for a while. */
export function useModels(): UseQueryResult<MachineStatus> {
  return useRoute('models.status', {}, { freshFor: 30_000 })
}
