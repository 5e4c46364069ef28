import { sum } from 'd3'
import { formatDuration } from '../figures/duration.ts'
import { counted } from '../figures/format.ts'
import type { Table } from '../figures/types.ts'
import { openGateway } from '../models/gateway.ts'
import type { Workload } from '../models/types.ts'
import type { Lab } from '../store/lab.ts'
import type { JudgeCheck, TrainingWork } from './kind.ts'
import { experimentOf } from './kinds.ts'
import { measurePace, type Pace } from './pace.ts'
import { findRunOf } from './registry.ts'
import { parseSpec, type SpecInput } from './spec.ts'

export interface Plan {
  users: number
  calls: number
  /** Calls that the store is expected to answer. */
  storedCalls: number
  promptTokens: number
  replyTokens: number
  overflows: number
  /** For the calls that are not stored, and for training. Null without a pilot. */
  hours: number | null
  workload: (Workload & { seconds: number | null })[]
  training: TrainingWork[]
  warnings: string[]
}

export async function planSpec(
  lab: Lab,
  written: SpecInput,
  { pilot, signal }: { pilot: boolean; signal?: AbortSignal },
): Promise<Plan> {
  const { spec, experiment, notice } = await findRunOf(lab, written)
  const gateway = openGateway(lab, { contextTokens: spec.contextTokens, signal })
  const lines = await experiment.workload({ db: lab.db, gateway }, pilot)
  const paces = new Map<string, Pace>()
  for (const [model, own] of Map.groupBy(
    pilot ? lines.filter((line) => line.calls > line.stored) : [],
    (line) => line.model,
  )) {
    const promptTokens = sum(own, (line) => line.promptTokens) / sum(own, (line) => line.calls)
    const structured = own.some((line) => line.structured)
    paces.set(model, await measurePace(gateway, { model, kind: own[0].kind, promptTokens, structured }))
  }

  const workload = lines.map((line) => ({ ...line, seconds: pilot ? secondsOf(line, paces.get(line.model)) : null }))
  const training = (await experiment.training?.({ db: lab.db, gateway }, pilot)) ?? []
  const total = (key: 'calls' | 'stored' | 'promptTokens' | 'replyTokens' | 'overflows' | 'seconds'): number =>
    sum(workload, (line) => line[key])
  const overflows = total('overflows')
  const overflowWarning = `About ${overflows} calls would exceed a model's context window. Raise contextTokens, or shorten the prompts.`
  return {
    users: sum(experiment.data, ({ users }) => users),
    calls: total('calls'),
    storedCalls: total('stored'),
    promptTokens: total('promptTokens'),
    replyTokens: total('replyTokens'),
    overflows,
    hours: pilot ? (total('seconds') + sum(training, ({ seconds }) => seconds)) / 3600 : null,
    workload,
    training,
    warnings: [
      ...(notice ? [notice] : []),
      ...experiment.warnings,
      ...gateway.warnings(),
      ...(overflows > 0 ? [overflowWarning] : []),
      ...((await experiment.advice?.(gateway)) ?? []),
    ],
  }
}

/** Null if no model judges. The run reuses the check's calls. */
export async function checkJudgeOf(lab: Lab, written: SpecInput, signal?: AbortSignal): Promise<JudgeCheck | null> {
  const spec = parseSpec(written, 'The spec')
  return (await experimentOf(spec, lab.db)).checkJudge(openGateway(lab, { contextTokens: spec.contextTokens, signal }))
}

function secondsOf(line: Workload, pace: Pace | undefined): number {
  if (!pace || line.calls === 0) return 0
  const laterTokens = Math.max(0, line.replyTokens - line.calls)
  const writing = line.calls * pace.call + laterTokens * (line.structured ? pace.structuredToken : pace.replyToken)
  return writing * (1 - line.stored / line.calls) + line.unreadPromptTokens * pace.promptToken
}

/** One sentence for each recipe. */
export function trainingNotes({ training }: Plan): string[] {
  return training.map(({ recipe, updates, seconds }) => {
    const time = seconds === null ? '' : `, about ${formatDuration(seconds)}`
    return `Training by the "${recipe}" recipe: ${counted(updates, 'network update')}${time}.`
  })
}

export function planTable(plan: Plan): Table {
  const counts = {
    calls: 'Calls',
    stored: 'From the store',
    promptTokens: 'Prompt tokens',
    replyTokens: 'Reply tokens',
    overflows: 'Overflows',
  }
  return {
    id: 'plan',
    title: 'Expected model calls',
    columns: [
      { key: 'purpose', title: 'Purpose' },
      { key: 'model', title: 'Model' },
      ...Object.entries(counts).map(([key, title]) => ({ key, title, format: 'count' as const })),
      { key: 'time', title: 'Time' },
    ],
    rows: plan.workload.map(({ purpose, model, calls, stored, promptTokens, replyTokens, overflows, seconds }) => ({
      cells: {
        purpose,
        model,
        calls,
        stored,
        promptTokens,
        replyTokens,
        overflows,
        time: seconds === null ? null : formatDuration(seconds),
      },
    })),
    notes: [],
  }
}
