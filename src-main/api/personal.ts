import { z } from 'zod'
import { readText } from '../datasets/text.ts'
import { InputError } from '../foundation/errors.ts'
import { createPersonaModel } from '../models/create.ts'
import type { Lab } from '../store/lab.ts'
import { modelfile, systemPrompt } from '../studies/persona-export.ts'
import { personalSettings, type Personal } from '../studies/personal.ts'
import { limits, requestText } from '../studies/play/course.ts'
import { decision, withPassphrase } from './participant.ts'
import { nothing, route } from './route.ts'

export function personalRoutes(lab: Lab, personal: Personal) {
  return {
    'personal.view': route(nothing, personal.view),
    'personal.readWriting': route(z.strictObject({ path: z.string().min(1) }), async ({ path }) => {
      const text = await readText(path, 2 ** 20)
      if (text.length <= limits.writing) return text
      throw new InputError(
        `${path} has ${text.length} characters, and the limit is ${limits.writing}. Paste a part of it.`,
      )
    }),
    'personal.create': route(personalSettings.extend(withPassphrase.shape), ({ passphrase, ...settings }) =>
      personal.create(passphrase, settings),
    ),
    'personal.unlock': route(withPassphrase, ({ passphrase }) => personal.unlock(passphrase)),
    'personal.lock': route(nothing, personal.lock),
    'personal.erase': route(nothing, personal.erase),
    'personal.ask': route(
      z.strictObject({ request: requestText, rounds: z.int().min(0).max(limits.rounds) }),
      ({ request, rounds }) => personal.ask(request, rounds),
    ),
    'personal.choose': route(decision.extend({ last: z.boolean().default(false) }), ({ last, ...input }) =>
      personal.sitting().choose(input, last),
    ),
    'personal.cancel': route(nothing, personal.cancel),
    'personal.retry': route(nothing, () => personal.sitting().playOn()),
    'personal.export': route(nothing, () => {
      const { persona, model } = personal.winner()
      const system = systemPrompt(persona)
      return { system, modelfile: modelfile(model, system) }
    }),
    'personal.createModel': route(z.strictObject({ name: z.string().trim() }), ({ name }) => {
      const { persona, model } = personal.winner()
      return createPersonaModel(lab, { name, from: model, system: systemPrompt(persona) })
    }),
  }
}
