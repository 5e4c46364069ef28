import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { median } from 'd3'
import { randomFor } from '../../src-main/foundation/random.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { openLab, type Lab } from '../../src-main/store/lab.ts'
import { designSchema } from '../../src-main/studies/design.ts'
import { checkModels, enrol } from '../../src-main/studies/enrolment.ts'
import { createStudy, getVersion } from '../../src-main/studies/registry.ts'
import { openParticipation } from '../../src-main/studies/participation.ts'
import { startTestOllama } from '../support/ollama.ts'
import { nextView, passphrase, smallDesign } from '../support/studies.ts'

const wordsPerSecond = 4

/** One participant, who chooses at random once the next pair is prepared. Times are from a choice to the next pair. */
async function measure(lab: Lab, lookAhead: boolean) {
  const conditions = ['id-tap', 'knockout']
  const design = designSchema.parse(
    smallDesign({ conditions, rounds: 5, models: tinyModels, personas: {}, replyTokens: 48, lookAhead }),
  )
  const { study, masterKey } = await createStudy(lab, 'Look-ahead', design, passphrase)
  const models = await checkModels(lab, design.models)
  const participation = openParticipation(
    lab,
    masterKey,
    enrol(lab, masterKey, { study: study.id, version: getVersion(lab, study.id), role: 'pilot', models }),
  )
  lab.onClose(() => participation.elicitation.close())
  const random = randomFor('look-ahead')
  const steps = []
  for (let view = await nextView(participation.view); view.stage === 'pair';) {
    const reading = (1000 * `${view.left} ${view.right}`.split(/\s+/).length) / wordsPerSecond
    const shown = performance.now()
    await participation.elicitation.prepared()
    const chosen = performance.now()
    participation.elicitation.choose({ ...view, choice: random() < 0.5 ? 'left' : 'right', milliseconds: reading })
    view = await nextView(participation.view)
    if (view.stage === 'problem') throw new Error(JSON.stringify(participation.elicitation.state))
    if (view.stage === 'pair') steps.push({ reading, preparing: chosen - shown, wait: performance.now() - chosen })
  }
  return {
    steps,
    generations: participation.elicitation.db.prepare<[], number>('SELECT count(*) FROM person_replies').pluck().get()!,
  }
}

export async function lookahead(): Promise<Record<string, number | string>> {
  const ollama = await startTestOllama()
  const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-')))
  try {
    const [without, prepared] = [await measure(lab, false), await measure(lab, true)]
    const [before, after] = [without, prepared].map(({ steps }) => median(steps, ({ wait }) => wait)!)
    return {
      model: tinyModels.generator,
      choices: prepared.steps.length,
      medianWaitWithoutMs: before,
      medianWaitPreparedMs: after,
      waitRatio: after / before,
      longestWaitPreparedMs: Math.max(...prepared.steps.map(({ wait }) => wait)),
      medianPreparingMs: median(prepared.steps, ({ preparing }) => preparing)!,
      medianReadingAt240WordsAMinuteMs: median(prepared.steps, ({ reading }) => reading)!,
      generationsWithout: without.generations,
      generationsPrepared: prepared.generations,
    }
  } finally {
    await lab.close()
    await ollama.stop()
    rmSync(lab.folder, { recursive: true })
  }
}
