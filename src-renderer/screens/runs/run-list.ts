import type { UseQueryResult } from '@tanstack/react-query'
import { useRoute, type OutputOf } from '../../api.ts'

export type ListedRun = OutputOf<'runs.list'>[number]

export const kindNames: Record<string, string> = { duels: 'Persona duels', likebench: 'LikeBench', judges: 'Judges' }

export function isActive({ status }: Pick<ListedRun, 'status'>): boolean {
  return status === 'running' || status === 'queued'
}

/** An imported run has no progress to show, but it has results. */
export function hasStarted({ progress, cause, seconds, origin }: ListedRun): boolean {
  return progress !== null || cause !== null || seconds > 0 || origin !== 'local'
}

/** Newest first. It keeps looking while idle too, because a command line may start a run at any time. */
export function useRuns(): UseQueryResult<ListedRun[]> {
  return useRoute('runs.list', {}, { poll: (runs) => (runs?.some(isActive) ? 1000 : 3000) })
}
