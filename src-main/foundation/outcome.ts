/** One piece of work that may fail without stopping the rest. A failure is counted, and never becomes a score. */
export type Outcome<Value> = { status: 'ok'; value: Value } | Failure

export const failureCauses = ['context-overflow', 'invalid-output', 'empty-reply', 'refused', 'module-failed'] as const

export interface Failure {
  status: 'failed'
  cause: (typeof failureCauses)[number]
  detail: string
}
