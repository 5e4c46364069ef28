import { asFailure, ModuleFailure } from '../../../foundation/modules/failure.ts'
import type { LoadedModule } from '../../../foundation/modules/load.ts'
import type { Backend } from '../../../methods/backend/loaded.ts'
import { startDriver, type MethodSetup } from '../../../methods/driver.ts'
import type { QueryHost } from '../../../methods/loop.ts'
import { moduleMethod, type MethodModels, type ModuleMethod, type MethodRequest } from '../../../methods/module.ts'
import type { Arm, Judge, PlayedRound } from '../../../methods/types.ts'
import type { Subject } from '../../../store/subjects.ts'
import type { Trial } from '../../../store/trials.ts'

/** One query as far as it was played. A module that failed on it returned nothing, and has a cause. */
export type QueryRecord<Round = PlayedRound> = { rounds: Round[]; paid: Arm[] } & (
  { returned: Arm } | { cause: string }
)

/** The models of one trial's module. They take and give plain data, so a bank worker can call them too. */
export interface TrialModels {
  generate?(query: number, request: MethodRequest): Promise<string | null>
  embed?(texts: string[]): Promise<Float32Array[] | null>
}

export interface TrialDriver {
  ranOn: Backend | null
  /** Queries are played in order. */
  play(
    query: number,
    tools: Omit<QueryHost, 'compare'> & { judge: Judge; stored?: PlayedRound[] },
  ): Promise<QueryRecord>
  /** Frees a module's thread. */
  close(): void
}

/** Depends on the user's name and the seed alone, so that methods meet the same shuffle, sides and noise. */
export function streamOf(subject: Pick<Subject, 'name'>, trial: Pick<Trial, 'seed'>): string {
  return `${subject.name}:${trial.seed}`
}

/** The driver of one trial, whose queries are named by their position. `models` and `signal` are for a module. */
export async function startTrialDriver(
  subject: Subject,
  trial: Trial & { module?: LoadedModule },
  { generate, embed }: TrialModels = {},
  signal?: AbortSignal,
): Promise<TrialDriver> {
  const { method: name, options, rounds, module } = trial
  const { personas } = subject.pool
  const context = {
    personas: personas.map(({ embedding }) => embedding),
    personaTexts: personas.map(({ text }) => text),
    history: subject.history,
    rounds,
    stream: streamOf(subject, trial),
  }
  // What a module asks for as it is created is charged to the first query.
  let current = 0
  let own: ModuleMethod | undefined
  const models: MethodModels = { embed, generate: generate && ((request) => generate(current, request)) }
  const create: MethodSetup['create'] =
    module && (async (shuffled) => (own = await moduleMethod(module, shuffled, models, signal)))
  const driver = await startDriver([{ choice: { name, options }, context, shuffle: true, create }]).catch(asFailure)

  return {
    ranOn: driver instanceof ModuleFailure ? null : driver.ranOn,
    close: () => own?.close(),
    async play(index, { judge, stored = [], ...host }) {
      if (driver instanceof ModuleFailure) return { rounds: [], paid: [], cause: driver.message }
      current = index
      const { input, embedding } = subject.queries[index]
      const [soFar, read] = [[...stored], new Set(stored.flatMap(({ champion, challenger }) => [champion, challenger]))]
      const played = await driver
        .play(
          { index, input, embedding, rounds, stored },
          {
            ...host,
            compare: (duel) => judge.compare(duel),
            read: (arm) => (read.add(arm), host.read(arm)),
            onRound: (round) => (soFar.push(round), host.onRound?.(round)),
          },
        )
        .catch(asFailure)
      return played instanceof ModuleFailure ? { rounds: soFar, paid: [...read], cause: played.message } : played
    },
  }
}
