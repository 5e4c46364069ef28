import { resourcePath } from '../foundation/locations.ts'
import { allKinds } from './kinds.ts'

export interface Sample {
  id: string
  kind: string
  title: string
  description: string
  file: string
}

export function listSamples(): Sample[] {
  return allKinds.flatMap(({ name, sample }) =>
    sample ? { id: name, kind: name, ...sample, file: resourcePath('samples', `${name}.plrun`) } : [],
  )
}
