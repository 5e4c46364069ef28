import { sum } from 'd3'
import PQueue from 'p-queue'
import { hashOf } from '../../foundation/hash.ts'
import { promptTemplates, templatesOf, type PromptName } from '../../foundation/prompts.ts'
import { judgePrompts } from '../likebench/prompts.ts'
import type { Experiment, RunContext } from '../../runs/kind.ts'
import { readItemResults, saveJudgedItem } from '../../store/judged-items.ts'
import { loadSets, type LabelledSet } from './items.ts'
import { judgesWorkload } from './plan.ts'
import { judgeItem } from './play.ts'
import type { JudgesSpec } from './spec.ts'

export async function judgesExperiment(spec: JudgesSpec): Promise<Experiment> {
  const sets = await loadSets(spec)
  const kinds = new Set(sets.flatMap(({ items }) => items.map(({ kind }) => kind)))
  const ofJudge = Object.keys(promptTemplates('judge')).filter((name) => name !== 'reason')
  return {
    source: 'live',
    models: spec.judges,
    prompts: templatesOf([
      ...(kinds.has('rubric') ? judgePrompts(spec) : []),
      ...(kinds.has('duel') || kinds.has('dialogue') ? ofJudge.map((name): PromptName => `judge/${name}`) : []),
      ...(kinds.has('duel') && spec.judging === 'text' ? ['studies/judge' as const] : []),
    ]),
    revision: 1,
    data: sets.map(({ name, hash, items }) => ({
      name,
      format: 'labelled items',
      hash,
      reading: hashOf(items),
      users: items.length,
      skipped: [],
    })),
    departures: [],
    warnings: [],
    workload: async () => judgesWorkload(spec, sets),
    checkJudge: async () => null,
    execute: (context) => judgeSets(spec, sets, context),
  }
}

/** One judge after another, so that a server loads each once. */
async function judgeSets({ judges, judging }: JudgesSpec, sets: LabelledSet[], context: RunContext): Promise<void> {
  const { db, gateway, runId, progress, signal } = context
  const total = judges.length * sum(sets, ({ items }) => items.length)
  let done = 0
  for (const judge of judges) {
    const failed = new AbortController()
    const queue = new PQueue({ concurrency: await gateway.parallelism(judge) })
    for (const [file, { name, owner, items }] of sets.entries()) {
      const stored = readItemResults(db, { runId, judge, file })
      done += stored.size
      const work = async (item: number): Promise<void> => {
        if (failed.signal.aborted) return
        signal.throwIfAborted()
        progress({ stage: `${judge} judges ${name}`, done, total })
        const { result, exhibit } = await judgeItem(gateway, { owner, model: judge, judging }, items[item])
        saveJudgedItem(db, { runId, judge, file, item }, result, exhibit)
        done++
      }
      for (const item of items.keys())
        if (!stored.has(item)) void queue.add(() => work(item).catch((error: unknown) => failed.abort(error)))
    }
    await queue.onIdle()
    failed.signal.throwIfAborted()
  }
}
