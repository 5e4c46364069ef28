import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { probabilityPrompts } from '../../src-main/experiments/likebench/judge/probabilities.ts'
import { templatesOf } from '../../src-main/foundation/prompts.ts'
import { likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { runSpec } from '../support/experiments.ts'
import { startTestOllama } from '../support/ollama.ts'

/** The tiny model answers "Digit 1-5." with a word, so that each scoring would fail early. It answers a list with a digit. */
const askingForDigits = Object.fromEntries(
  Object.entries(templatesOf(probabilityPrompts))
    .filter(([, text]) => text.endsWith('Digit 1-5.'))
    .map(([name, text]) => [name, text.replace('Digit 1-5.', '\n1.\n2.\n3.\n4.\n5.')]),
)

/**
 * Plans a small LikeBench run on real Ollama in an empty lab, and then times it, for both ways of judging. The plan
 * takes the machine's speed from its pilot, so the ratios hold only while nothing else is running.
 */
export async function planAccuracy(): Promise<Record<string, number>> {
  const slots = process.env.OLLAMA_NUM_PARALLEL
  process.env.OLLAMA_NUM_PARALLEL = '2'
  const ollama = await startTestOllama()
  try {
    const figures = []
    for (const judging of ['probabilities', 'text'])
      for (const [name, value] of Object.entries(await planAndRun(judging))) figures.push([judging + name, value])
    return Object.fromEntries(figures)
  } finally {
    await ollama.stop()
    if (slots === undefined) delete process.env.OLLAMA_NUM_PARALLEL
    else process.env.OLLAMA_NUM_PARALLEL = slots
  }
}

async function planAndRun(judging: string) {
  const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-plan-accuracy-')))
  const spec = {
    kind: 'likebench',
    cohort: { profiles: 1, detail: 'brief' },
    sessions: 3,
    turns: 2,
    assistants: [tinyModels.generator],
    models: { user: tinyModels.judge },
    judging,
    ...(judging === 'probabilities' && { prompts: askingForDigits }),
    reasons: 'per-turn',
    maxFacts: 3,
    judgeCheckPairs: 0,
    contextTokens: 4096,
    tokens: { message: 24, reply: 32, reason: 12, note: 8 },
  }
  try {
    const plan = await planSpec(lab, spec, { pilot: true })
    const start = performance.now()
    const run = await runSpec(lab, spec)
    const seconds = (performance.now() - start) / 1000
    if (run.status !== 'finished') throw new Error(`The run is ${run.status}: ${run.cause}`)
    return {
      PlannedSeconds: plan.hours! * 3600,
      Seconds: seconds,
      ShareOfActualTime: (plan.hours! * 3600) / seconds,
      PlannedCalls: plan.calls - plan.storedCalls,
      Calls: run.attempt.liveCalls,
      FailedScorings: likebenchSummary(lab.db, run).assistants[0].turns.failed,
    }
  } finally {
    await lab.close()
    rmSync(lab.folder, { recursive: true })
  }
}
