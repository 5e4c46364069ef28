import type { Table } from '../../../figures/types.ts'

type Column = Table['columns'][number]

export const assistant: Column = { key: 'assistant', title: 'Assistant' }
export const column = (key: string, title: string, format?: Column['format']): Column => ({ key, title, format })
