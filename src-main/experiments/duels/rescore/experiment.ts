// Scores a finished run again from the store alone. It needs neither the data files nor the generator, and loads no method.
import { setImmediate } from 'node:timers/promises'
import { mean } from 'd3'

import { fieldError } from '../../../foundation/field-errors.ts'
import { hashOf } from '../../../foundation/hash.ts'
import { templatesOf, withPrompts } from '../../../foundation/prompts.ts'
import { referencePrompts } from '../../../judges/model.ts'
import { estimateTokens } from '../../../models/tokens.ts'
import type { Workload } from '../../../models/types.ts'
import type { Experiment, RunContext } from '../../../runs/kind.ts'
import { moduleFile } from '../../../runs/own-files.ts'
import { workloadOf } from '../../../runs/workload.ts'
import type { Database } from '../../../store/database.ts'
import { copyTrial, hasNaiveResponses } from '../../../store/rescoring.ts'
import { listRunUsers, listUserTrials, type TrialRow } from '../../../store/results.ts'
import { getRun, readRunDocument, saveRunDocument, type Run } from '../../../store/runs.ts'
import { findSubject, naivePersona } from '../../../store/subjects.ts'
import { answerTexts, metricFailures } from '../../../store/text-scores.ts'
import { hasJoined, isTrialFinished, joinRun } from '../../../store/trials.ts'
import { conditionsOf } from '../conditions.ts'
import { evaluate } from '../play/evaluation.ts'
import { storedResponses } from '../play/responses.ts'
import { streamOf } from '../play/trial-driver.ts'
import { refreshDuelCache } from '../scores/cache.ts'
import type { DuelsSpec } from '../spec.ts'
import { loadMetrics, metricsAsBegun, runMetric, scoreTexts, type LoadedMetric } from '../text-metrics.ts'
import { needsEvaluation, rescored } from './spec.ts'

export async function rescoringExperiment(spec: DuelsSpec, db: Database): Promise<Experiment> {
  const { run, spec: original } = rescored(db, spec.rescore!)
  const { manifest } = run
  const evaluates = needsEvaluation(spec, original)
  if (evaluates && !hasNaiveResponses(db, run.id))
    throw fieldError(
      'models.evaluator',
      `"${run.name}" has no naive responses for an evaluator to judge against. Add the evaluator to its spec and run that: only those are then generated.`,
    )
  const loaded = await loadMetrics(spec)
  const inherited = manifest.metrics ?? []
  const metrics = loaded.map((metric) => ({
    ...metric,
    isMain: metric.isMain || inherited.some(({ name, isMain }) => isMain && name === metric.name),
  }))
  const isKept = (name?: string): boolean => !metrics.some((metric) => metric.name === name)
  const conditions = evaluates ? conditionsOf(spec) : []
  const prompts = withPrompts(manifest.prompts, () =>
    templatesOf(conditions.flatMap((condition) => referencePrompts(condition.spec.judging))),
  )
  const mayHavePreferences = run.source === 'live' && manifest.data.some((entry) => entry.writtenReferences)
  return {
    source: run.source,
    data: manifest.data,
    models: [...new Set(conditions.flatMap(({ models }) => models.evaluator ?? []))],
    prompts: { ...manifest.prompts, ...prompts },
    revision: 1,
    metrics: [
      ...inherited.flatMap((metric) => (isKept(metric.name) ? { ...metric, isInherited: true } : [])),
      ...metrics.map(runMetric),
    ],
    files: [
      ...(manifest.files ?? []).filter(({ kind, label }) => kind !== 'metric' || isKept(label)),
      ...metrics.flatMap(({ module }) => (module ? moduleFile(module) : [])),
    ],
    departures: [...manifest.departures, `Scores again the answers of run ${run.id}.`],
    warnings: [
      ...manifest.warnings.filter((warning) => !warning.startsWith('This is a new run')),
      evaluates && 'The new evaluator has had no judge check. Measure it with "persona-lab judges".',
      evaluates &&
        mayHavePreferences &&
        "The new evaluator sees each reference, but not the user's stated preference, which a run does not store.",
    ].filter((warning) => warning !== false),
    checkJudge: async () => null,
    workload: async () => (evaluates ? evaluationWorkload(db, run, spec) : []),
    execute: (context) => scoreAgain(run, spec, { metrics, evaluates }, context),
  }
}

async function scoreAgain(
  source: Run,
  spec: DuelsSpec,
  { metrics, evaluates }: { metrics: LoadedMetric[]; evaluates: boolean },
  context: RunContext,
): Promise<void> {
  const { db, runId, progress, signal } = context
  for (const name of ['conditions', 'judge-check']) {
    const document = readRunDocument(db, source.id, name)
    if (document !== undefined) saveRunDocument(db, runId, name, document)
  }
  const specs = new Map(conditionsOf(spec).map((condition) => [condition.name, condition.spec]))
  const own = metricsAsBegun(getRun(db, runId), metrics)
  const users = listRunUsers(db, source.id)
  for (const [done, { condition, dataset, user }] of users.entries()) {
    signal.throwIfAborted()
    progress({ stage: `Scoring again: user ${done + 1} of ${users.length}`, done, total: users.length })
    const place = { condition, dataset, user }
    if (hasJoined(db, runId, place)) continue
    const trials = listUserTrials(db, source.id, place)
    const settings = specs.get(condition)!
    const joining = evaluates
      ? await Promise.all(trials.map(async (trial) => ({ ...trial, id: await evaluated(trial, settings, context) })))
      : trials
    await scoreTexts(
      db,
      joining.map(({ id }) => id),
      own,
      signal,
    )
    joinRun(db, runId, place, joining)
    // Without a model nothing above waits, and a request to pause must be seen.
    await setImmediate()
  }
  refreshDuelCache(db, runId)
}

/** The id of the trial's copy that has this evaluator's win rates. */
async function evaluated(trial: TrialRow, spec: DuelsSpec, { db, gateway, runId }: RunContext): Promise<string> {
  if (trial.method === 'naive') return trial.id
  const { models, prompts, metrics = [] } = getRun(db, runId).manifest
  const { evaluator } = spec.models
  // A copy has the scores that its trial had when it was made, and an inherited metric cannot add to them.
  const keys = metrics.flatMap(({ key, isInherited }) => (isInherited ? key : []))
  const inherited = [keys, metricFailures(db, trial.id, keys)]
  const id = hashOf(trial.id, evaluator && models[evaluator].digest, spec.judging, spec.thinking, prompts, inherited)
  if (isTrialFinished(db, id)) return id
  const subject = findSubject(db, trial.subjectId)!
  const evaluations = answerTexts(db, trial.id).map(async ({ query, response: text, reference }) => {
    if (!evaluator) return { query, win: null, winCause: null }
    const naive = await storedResponses(db, subject.queries[query].responseSet)(naivePersona)
    const answer = {
      owner: subject.owner,
      evidence: { reference },
      stream: streamOf(subject, trial),
      query,
      text,
      naive,
    }
    return { query, ...(await evaluate(gateway, spec, answer)) }
  })
  copyTrial(db, trial.id, id, await Promise.all(evaluations))
  return id
}

function evaluationWorkload(db: Database, source: Run, whole: DuelsSpec): Workload[] {
  const specs = new Map(conditionsOf(whole).map(({ name, spec }) => [name, spec]))
  const batches = listRunUsers(db, source.id).flatMap(({ condition, dataset, user }) => {
    const { models, judging, feedback } = specs.get(condition)!
    const answers = listUserTrials(db, source.id, { condition, dataset, user }).flatMap(({ id, method }) =>
      method === 'naive' ? [] : answerTexts(db, id),
    )
    const prompt =
      100 + (mean(answers, (each) => estimateTokens(each.reference) + 2 * estimateTokens(each.response)) ?? 0)
    const calls = answers.length * (feedback.bothOrders || judging === 'probabilities' ? 2 : 1)
    return models.evaluator
      ? { purpose: 'evaluation', model: models.evaluator, calls, prompt, reply: judging === 'text' ? 9 : 1 }
      : []
  })
  return workloadOf(batches)
}
