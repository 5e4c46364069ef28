import { existsSync } from 'node:fs'
import { resourcePath } from '../foundation/locations.ts'

export interface Sample {
  id: string
  kind: 'duels' | 'likebench'
  title: string
  description: string
  file: string
}

const shipped: Omit<Sample, 'file'>[] = [
  {
    id: 'duels',
    kind: 'duels',
    title: 'Finding a persona in ten duels',
    description:
      'ID-TAP, scout and the baselines on a recorded bank. The users are fictional, and every text is model-written.',
  },
  {
    id: 'likebench',
    kind: 'likebench',
    title: 'Do simulated users like the assistant?',
    description:
      'A short live LikeBench run on SmolLM3-3B: three assistants between a ceiling and a floor, with six simulated users.',
  },
]

export function listSamples(): Sample[] {
  return shipped
    .map((sample) => ({ ...sample, file: resourcePath('samples', `${sample.id}.plrun`) }))
    .filter(({ file }) => existsSync(file))
}
