import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { sum } from 'd3'
import type { Judging } from '../../src-main/judges/judging.ts'
import { describePrior, describeProfile } from '../../src-main/experiments/likebench/cohort/describe.ts'
import { loadCohort } from '../../src-main/experiments/likebench/cohort/file.ts'
import { rubricJudge } from '../../src-main/experiments/likebench/judge/judge.ts'
import { createSpeaker } from '../../src-main/experiments/likebench/play/speaker.ts'
import { likebenchSpec } from '../../src-main/experiments/likebench/spec.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { startTestOllama } from '../support/ollama.ts'

const model = 'smollm3-3b'

/** Model-written. */
const dialogue = [
  [
    'My sourdough starter smells of nail polish and I am worried that I have killed it. Can it be saved?',
    'Yes. That smell only means that it is hungry. Discard most of it, feed it equal weights of flour and water twice a day, and it should be lively within three days.',
  ],
  [
    'Which flour should I feed it? I have plain white and a little rye.',
    'Use mostly white, with a spoonful of rye in each feed. Rye carries more nutrients, so it wakes a tired starter sooner.',
  ],
  [
    'It is alive, as Dr Frankenstein would say! How do I know when it is ready for baking?',
    'Your creature is ready when it doubles within six hours of a feed, and a spoonful floats in water. No lightning is needed.',
  ],
].map(([message, reply]) => ({ session: 1, message, reply }))

/**
 * Both judges score the same turns, from a cold cache, with their default settings and a brief profile. Each has an
 * Ollama of its own, and they take turns, so that a change in the machine's speed meets both.
 */
export async function turnScoring(): Promise<Record<string, number>> {
  const judges = [await openJudge('text'), await openJudge('probabilities')]
  try {
    const seconds: number[][] = [[], []]
    for (const turn of dialogue.keys())
      for (const [at, judge] of judges.entries()) seconds[at].push(await judge.time(turn))
    const [text, probabilities] = seconds
    return {
      textSecondsPerTurn: sum(text) / dialogue.length,
      probabilitySecondsPerTurn: sum(probabilities) / dialogue.length,
      shareOfTextTime: sum(probabilities) / sum(text),
      shareAfterTheFirstTurn: sum(probabilities.slice(1)) / sum(text.slice(1)),
    }
  } finally {
    for (const judge of judges.toReversed()) await judge.close()
  }
}

async function openJudge(judging: Judging) {
  const ollama = await startTestOllama([model])
  const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-turn-scoring-')))
  writeServerList(lab.folder, { localOllama: false, servers: [{ url: ollama.url, provider: 'ollama' }] })
  const spec = likebenchSpec.parse({ kind: 'likebench', assistants: [model], judging })
  const [profile] = (await loadCohort()).profiles
  const call = { owner: 'benchmark', model, temperature: 0, seed: 1 }
  const gateway = openGateway(lab, { contextTokens: 4096 })
  // Loads the model.
  await gateway.generate({ ...call, purpose: 'pilot', messages: [{ role: 'user', content: 'Hi' }], maxTokens: 1 })
  const speaker = createSpeaker({ ...call, gateway, contextPolicy: 'refuse', onIncident: () => {} })
  const judge = rubricJudge(speaker, spec, describeProfile(profile, 'brief'))
  return {
    async time(turn: number) {
      const start = performance.now()
      const moment = { session: 1, turn: turn + 1 }
      const outcome = await judge.score(moment, dialogue.slice(0, turn + 1), describePrior(profile.priors[0]))
      if (outcome.status === 'failed') throw new Error(`The ${judging} judge failed: ${outcome.detail}`)
      return (performance.now() - start) / 1000
    },
    async close() {
      await lab.close()
      await ollama.stop()
      rmSync(lab.folder, { recursive: true })
    },
  }
}
