import type { OutputOf } from '../../api.ts'

export type Study = OutputOf<'studies.get'>
