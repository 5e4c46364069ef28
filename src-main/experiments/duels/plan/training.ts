// The time that a run spends on training utility networks, which under the paper's recipe can pass the models' time.
import { mean, sum } from 'd3'
import { prompt } from '../../../foundation/prompts.ts'
import { duelMethodNamed } from '../../../methods/method-choice.ts'
import { measureTraining } from '../../../methods/network/pace.ts'
import type { Gateway } from '../../../models/types.ts'
import type { ModelAccess, TrainingWork } from '../../../runs/kind.ts'
import { isTrialFinished } from '../../../store/trials.ts'
import { bankWorkerCount } from '../play/bank-workers.ts'
import type { TrialGroup } from '../play/trial-groups.ts'
import { playsInWorkers } from '../play/trial-play.ts'

/** For the trials that are not stored, by recipe. A trial that several groups share counts once. */
export async function duelTraining(
  { db, gateway }: ModelAccess,
  groups: TrialGroup[],
  pilot: boolean,
): Promise<TrainingWork[]> {
  const trials = new Map(groups.flatMap((group) => group.trials.map((trial) => [trial.id, { group, trial }] as const)))
  const waiting = [...trials.values()].filter(({ trial }) => !isTrialFinished(db, trial.id))
  const networks = waiting.flatMap(({ group, trial }) =>
    (duelMethodNamed(trial.method)?.networks?.(trial.options) ?? []).map((options) => {
      const rounds = trial.rounds * group.user.queries.length
      const meanDuels = (1 + (options.neuralHistory ? rounds : trial.rounds)) / 2
      return { group, trial, options, rounds, meanDuels }
    }),
  )
  const inWorkers = new Set(networks.flatMap(({ group, trial }) => (playsInWorkers(group) ? trial.id : [])))
  const cores = Math.min(bankWorkerCount(), inWorkers.size)

  const work: TrainingWork[] = []
  for (const [recipe, own] of Map.groupBy(networks, ({ options }) => options.training)) {
    let seconds = 0
    const shapes = Map.groupBy(pilot ? own : [], ({ group, options }) =>
      JSON.stringify([options.contextual, recordedSize(group) ?? group.condition.models.embedder]),
    )
    for (const alike of shapes.values()) {
      const [{ group, options }] = alike
      const secondsOf = await measureTraining(options, {
        personas: Math.round(mean(alike, (network) => poolSize(network.group))!),
        dimensions: recordedSize(group) ?? (await embeddingSize(gateway, group.condition.models.embedder!)),
        typical: sum(alike, ({ rounds, meanDuels }) => rounds * meanDuels) / sum(alike, ({ rounds }) => rounds),
      })
      seconds += sum(
        alike,
        ({ trial, rounds, meanDuels }) => (rounds * secondsOf(meanDuels)) / (inWorkers.has(trial.id) ? cores : 1),
      )
    }
    work.push({ recipe, updates: sum(own, ({ rounds }) => rounds), seconds: pilot ? seconds : null })
  }
  return work
}

function poolSize({ user, condition }: TrialGroup): number {
  return user.recorded?.pool.personas.length ?? condition.personas.count
}

function recordedSize({ user }: TrialGroup): number | undefined {
  return user.recorded?.pool.personas[0].embedding?.length
}

async function embeddingSize(gateway: Gateway, model: string): Promise<number> {
  const [vector] = await gateway.embed({ owner: 'pilot', purpose: 'pilot', model, texts: [prompt('plan/filler')] })
  return vector.length
}
