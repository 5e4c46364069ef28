import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { resourcePath } from '../../../foundation/locations.ts'
import { metricNames, metrics, type Metric } from '../cohort/types.ts'

const sentence = z.string().trim().min(1).max(2000)

/** `poor`, `fair` and `excellent` anchor the scores 1, 3 and 5. */
const rubric = z.strictObject({
  question: sentence,
  poor: sentence,
  fair: sentence,
  excellent: sentence,
  notApplicable: sentence,
})

export type Rubric = z.output<typeof rubric>

/** The parts of the seven shipped rubrics that a spec replaces. */
export const rubricChanges = z.partialRecord(z.enum(metrics), rubric.partial())

/** A metric's name is a key of the judge's answer and a column of the exports, beside these. */
const takenNames = new Set<string>([
  ...metrics,
  ...'run assistant model mode judge profile type seed session turn status likability'.split(' '),
  ...'cut duels generations message reply reason constructor'.split(' '),
])

const extraMetric = rubric.partial({ notApplicable: true }).extend({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9_-]{0,39}$/, 'Use up to 40 lower-case letters, digits, "-" and "_", starting with a letter.')
    .refine((name) => !takenNames.has(name), 'That name is taken. Choose another; "rubrics" rewords a shipped metric.'),
  title: z.string().trim().min(1).max(100).optional(),
})

export type ExtraMetric = z.output<typeof extraMetric>

/** Scored and reported beside the paper's seven, and no part of likability. */
export const extraMetrics = z
  .array(extraMetric)
  .max(20)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'Two metrics have the same name.')

/** The keys of a spec that say what is scored. */
export interface RubricSettings {
  rubrics?: z.output<typeof rubricChanges>
  metrics?: ExtraMetric[]
}

export interface NamedMetric {
  id: string
  name: string
}

export const shippedRubrics: Record<Metric, Rubric> = JSON.parse(
  readFileSync(resourcePath('likebench', 'rubrics.json'), 'utf8'),
)

export function rubricsOf({ rubrics }: RubricSettings): Record<Metric, Rubric> {
  const changed = metrics.map((metric) => [metric, { ...shippedRubrics[metric], ...rubrics?.[metric] }])
  return Object.fromEntries(changed) as Record<Metric, Rubric>
}

/** What a spec has written for one metric: its question and scale, and its rule for NA. The rest is as shipped. */
export function ownWording(
  settings: RubricSettings,
  metric: string,
): { scale?: Omit<Rubric, 'notApplicable'>; notApplicable?: string } {
  const extra = settings.metrics?.find(({ name }) => name === metric)
  if (extra) return { scale: extra, notApplicable: extra.notApplicable }
  const { notApplicable, ...scale } = settings.rubrics?.[metric as Metric] ?? {}
  return { notApplicable, ...(Object.keys(scale).length > 0 && { scale: rubricsOf(settings)[metric as Metric] }) }
}

/** The paper's seven, and then the spec's own. */
export function metricsOf(settings: RubricSettings): NamedMetric[] {
  return [
    ...metrics.map((id) => ({ id, name: metricNames[id] })),
    ...(settings.metrics ?? []).map(({ name, title }) => ({ id: name, name: title ?? name })),
  ]
}
