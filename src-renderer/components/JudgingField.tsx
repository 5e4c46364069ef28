import type { ReactNode } from 'react'
import type { Judging } from '../../src-main/judges/judging.ts'
import { Select } from './fields.tsx'

const options = [
  { value: 'probabilities', label: 'Token probabilities' },
  { value: 'text', label: 'Written JSON' },
] as const

const hints: Record<Judging, string> = {
  probabilities: 'Quicker, and it gives finer scores. The server must give token probabilities.',
  text: 'The model writes its verdict. This works on any server, and needs a strong model.',
}

export function JudgingField(props: { path: string; value: Judging; onChange(way: Judging): void }): ReactNode {
  return <Select label="Judging by" options={options} hint={hints[props.value]} {...props} />
}
