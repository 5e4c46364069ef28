// A user's module as a duel method. It plays in a thread of its own, and all that it gives is checked here.
import { z } from 'zod'
import { createObject } from '../foundation/modules/calls.ts'
import { asFailure, checked, ModuleFailure, type Expected } from '../foundation/modules/failure.ts'
import type { LoadedModule } from '../foundation/modules/load.ts'
import type { Callbacks } from '../foundation/modules/thread.ts'
import { seedFor } from '../foundation/random.ts'
import type { TextCall } from '../models/types.ts'
import { moduleBudget } from './method-choice.ts'
import type { Arm, DuelMethod, MethodContext, MethodQuery } from './types.ts'

export type MethodRequest = Pick<TextCall, 'messages' | 'seed' | 'temperature' | 'maxTokens'>

/** The run's generator and embedder, where it has them. Each gives null for a call that failed. */
export interface MethodModels {
  generate?(request: MethodRequest): Promise<string | null>
  embed?(texts: string[]): Promise<Float32Array[] | null>
}

export interface ModuleMethod extends DuelMethod {
  /** Frees its thread. */
  close(): void
}

const request = z.strictObject({
  messages: z.array(z.strictObject({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })).min(1),
  seed: z.int32().min(0).optional(),
  temperature: z.number().min(0).max(2).default(0),
  maxTokens: z.int().min(1).max(16_384).default(256),
})
const requestOrPrompt = {
  schema: z.preprocess(
    (given) => (typeof given === 'string' ? { messages: [{ role: 'user', content: given }] } : given),
    request,
  ),
  words: 'a prompt or { messages, temperature, maxTokens, seed }',
}
const texts = { schema: z.array(z.string().regex(/\S/)).min(1), words: 'a list of texts' }

export async function moduleMethod(
  module: LoadedModule,
  context: MethodContext,
  { generate, embed }: MethodModels,
  signal?: AbortSignal,
): Promise<ModuleMethod> {
  const { file } = module
  const { arm, pair } = expectedOf(context.personas.length)
  let untimed: NonNullable<MethodQuery['untimed']> = (work) => work
  const lacking = (name: string, role: string): ModuleFailure =>
    new ModuleFailure(file, `it called ${name}, but the spec names no models.${role}`)
  const callbacks: Callbacks = {
    async generate(given) {
      if (!generate) throw lacking('generate', 'generator')
      const asked = checked(file, 'generate was given', given, requestOrPrompt)
      return untimed(generate({ ...asked, seed: asked.seed ?? seedFor(context.stream, 'module') }))
    },
    async embed(given) {
      if (!embed) throw lacking('embed', 'embedder')
      return untimed(embed(checked(file, 'embed was given', given, texts)))
    },
  }
  const needs = ['begin', 'propose', 'observe', 'best']
  const object = await createObject(module, context, { needs, callbacks, stream: context.stream, signal })

  // `best` cannot wait for the thread, so it is asked ahead. A wrong value counts only if it is then needed.
  let best: Arm | ModuleFailure
  async function thenBest(step?: Promise<void>): Promise<void> {
    best = (await Promise.all([step, object.call('best', [], arm).catch(asFailure)]))[1]
  }

  let duelsLeft = moduleBudget(module.options)

  return {
    close: object.close,
    begin({ index, input, embedding, ...query }) {
      untimed = query.untimed ?? untimed
      const read: Callbacks[string] = async (given) => query.read(checked(file, 'read was given', given, arm))
      return thenBest(object.call('begin', [{ index, input, embedding }], undefined, { read }))
    },
    async propose() {
      if (duelsLeft <= 0) return null
      const proposed = await object.call('propose', [], pair)
      if (!proposed) await thenBest()
      return proposed
    },
    observe(played, verdict, chance) {
      duelsLeft--
      return thenBest(object.call('observe', [played, verdict, chance ?? null]))
    },
    best() {
      if (best instanceof ModuleFailure) throw best
      return best
    },
    copy() {
      throw new Error('Only a study copies a method, and a study takes no module.')
    },
  }
}

const anyArm = z.int().min(0)
const anyPair = z.object({ champion: anyArm, challenger: anyArm }).nullable()

function expectedOf(arms: number): { arm: Expected<Arm>; pair: Expected<z.output<typeof anyPair>> } {
  const range = `from 0 to ${arms - 1}`
  return {
    arm: { schema: anyArm.lt(arms), words: `a persona's number ${range}` },
    pair: {
      schema: anyPair.refine(
        (given) => !given || (given.champion !== given.challenger && Math.max(given.champion, given.challenger) < arms),
      ),
      words: `null or { champion, challenger } with two different numbers ${range}`,
    },
  }
}
