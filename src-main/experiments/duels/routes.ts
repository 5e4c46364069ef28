import { z } from 'zod'
import { ablations, outline, trajectories } from './dashboards.ts'
import { poolView, queryView } from './inspector/inspection.ts'
import { poolList } from './inspector/pools.ts'
import { measuresIn } from './scores/measures.ts'
import { responsePage } from './inspector/responses.ts'
import { loadResults, type Results } from './scores/results.ts'
import { validate } from '../../datasets/validate.ts'
import { InputError } from '../../foundation/errors.ts'
import { duelReason } from './inspector/reasons.ts'
import { explainer } from './inspector/explain.ts'
import { answerOrders } from '../../store/inspection.ts'
import { duelJudges } from '../../judges/index.ts'
import { duelMethods } from '../../methods/index.ts'
import { textMetrics } from '../../metrics/index.ts'
import { rescoring, rescoringSpec } from './rescore/spec.ts'
import { directMethods } from './direct-methods.ts'
import type { Lab } from '../../store/lab.ts'
import { getRun, type Run } from '../../store/runs.ts'
import { nothing, route } from '../../foundation/route.ts'

/** Queries, rounds and pages count from 1. */
const position = z.int().min(1)
const name = z.string().optional()
const ofRun = z.strictObject({ run: z.string() })
const ofScope = ofRun.extend({ condition: name, dataset: name, user: name })
const ofTrial = ofScope.extend({ label: name, seed: z.int().optional() })
const ofQuery = z.strictObject({ trial: z.string(), query: position })

export function duelRoutes(lab: Lab) {
  const metric = z.string().default('rougeL')
  function duelRun(id: string): Run {
    const run = getRun(lab.db, id)
    if (run.kind !== 'duels') throw new InputError(`"${run.name}" is not a run of duels.`)
    return run
  }
  const resultsOf = (id: string): Results => loadResults(lab.db, duelRun(id))
  function withMetric(id: string, wanted: string): Results {
    const results = resultsOf(id)
    validate(z.enum(measuresIn(results.run, 'main')), wanted, 'metric')
    return results
  }
  const explain = explainer(lab)

  return {
    'duelJudges.list': route(nothing, () => Object.entries(duelJudges).map(([name, { title }]) => ({ name, title }))),
    'metrics.list': route(nothing, () => textMetrics.map(({ name, explanation }) => ({ name, explanation }))),
    /** The spec to start, to score a finished run again. */
    'specs.rescoring': route(rescoring.extend({ run: z.string() }), ({ run, ...wanted }) =>
      rescoringSpec(lab.db, run, wanted),
    ),
    'methods.list': route(nothing, () =>
      [...directMethods, ...duelMethods.map((method) => ({ ...method, needs: null }))].map(
        ({ name, summary, needs, options }) => ({
          name,
          summary,
          needs,
          duels: !directMethods.some((method) => method.name === name),
          /** JSON Schema, with defaults. */
          options: z.toJSONSchema(options, { io: 'input' }),
        }),
      ),
    ),
    'results.outline': route(ofRun, ({ run }) => outline(resultsOf(run))),
    'results.trajectories': route(
      ofScope.extend({
        metric,
        others: z.array(z.string()).max(4).default([]),
        otherConditions: z.record(z.string(), z.string()).default({}),
      }),
      ({ run, others, otherConditions, metric, ...scope }) =>
        trajectories(
          [...new Set([run, ...others])].map((id) => (id === run ? withMetric(id, metric) : resultsOf(id))),
          scope,
          metric,
          otherConditions,
        ),
    ),
    'results.ablations': route(ofScope.extend({ metric, against: name }), ({ run, metric, against, ...scope }) =>
      ablations(withMetric(run, metric), scope, metric, against),
    ),
    'results.responses': route(
      ofTrial.extend({
        query: position.optional(),
        round: position.optional(),
        persona: z.int().optional(),
        status: z.literal('failed').optional(),
        cause: name,
        metric: name,
        against: name,
        pairedUnder: name,
        order: z.enum(answerOrders).default('user'),
        page: position.max(1e9).default(1),
      }),
      ({ run, metric: shown, ...selection }) => {
        const { id, manifest } = duelRun(run)
        const key = manifest.metrics?.find((own) => own.name === shown)?.key ?? shown
        return responsePage(lab.db, id, { ...selection, metric: key })
      },
    ),
    'results.query': route(ofTrial.extend({ query: position.optional() }), ({ run, ...wanted }) =>
      queryView(lab.db, duelRun(run), wanted),
    ),
    'results.reason': route(ofTrial.extend({ query: position, round: position }), ({ run, round, ...wanted }) =>
      duelReason(lab, duelRun(run), wanted, round),
    ),
    'results.pool': route(ofTrial, ({ run, ...wanted }) => poolView(lab.db, duelRun(run), wanted)),
    'results.pools': route(ofScope.extend({ pairedUnder: name }), ({ run, condition = '', pairedUnder, ...scope }) =>
      poolList(lab.db, resultsOf(run), { condition, ...scope }, pairedUnder),
    ),
    'results.explain': route(ofQuery, async ({ trial, query }) =>
      (await explain(trial, query - 1)).map(({ explanation }) => explanation),
    ),
    'results.choices': route(ofQuery, ({ trial, query }) => explain(trial, query - 1)),
  }
}
