import type { Metric } from './types.ts'

export const cutShort: Metric = {
  name: 'cutShort',
  title: 'Cut short',
  format: 'percent',
  role: 'caveat',
  explanation:
    'Cut short is the share of returned responses that met their token cap or looped. They are scored as they are.',
  isShare: true,
  score: (scored) => (scored.cutShort === null ? null : Number(scored.cutShort)),
}
