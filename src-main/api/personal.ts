import { z } from 'zod'
import { readText } from '../foundation/text-file.ts'
import { InputError } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { modelfile } from '../studies/persona-export.ts'
import { createModel, describeWinners, exportOf, removeModel, updateModel } from '../studies/personal/exports.ts'
import { personalSettings, type Personal } from '../studies/personal/vault.ts'
import { draftText, limits, modelName, requestText } from '../studies/play/protocol.ts'
import { decision, passphraseChange, withPassphrase } from './participant.ts'
import { nothing, route } from '../foundation/route.ts'

/** The lab's own windows name the vault that they show, and the request, pair or persona that an action is about. */
export const named = { vault: z.string().nullable().optional() }
const persona = z.string().optional()
const ofModel = z.strictObject({ ...named, name: z.string().trim() })
const shownPair = z.strictObject({ request: z.string(), left: z.string(), right: z.string() })

export function personalRoutes(lab: Lab, personal: Personal) {
  return {
    'personal.view': route(nothing, personal.view),
    'personal.identify': route(nothing, () => ({ vault: personal.id() })),
    'personal.readWriting': route(z.strictObject({ path: z.string().min(1) }), ({ path }) => {
      const text = readText(path, 2 ** 20)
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
    'personal.erase': route(z.object(named), ({ vault }) => personal.erase(vault)),
    'personal.changePassphrase': route(passphraseChange.extend(named), ({ vault, passphrase, newPassphrase }) =>
      personal.changePassphrase(vault, passphrase, newPassphrase),
    ),
    'personal.changeModels': route(
      z.strictObject({ ...named, models: z.strictObject({ generator: modelName, embedder: modelName }).partial() }),
      ({ vault, models }) => personal.changeModels(vault, models),
    ),
    'personal.draft': route(z.strictObject(named), ({ vault }) => personal.draft(vault)),
    'personal.saveDraft': route(z.strictObject({ ...named, text: draftText }), ({ vault, text }) =>
      personal.saveDraft(vault, text),
    ),
    'personal.ask': route(
      z.strictObject({ ...named, request: requestText, rounds: z.int().min(0).max(limits.rounds) }),
      ({ vault, request, rounds }) => personal.ask(vault, request, rounds),
    ),
    'personal.choose': route(
      decision.extend({ ...named, last: z.boolean().default(false), shown: shownPair.optional() }),
      ({ vault, last, shown, ...input }) => personal.choose(vault, input, last, shown),
    ),
    'personal.cancel': route(z.object({ ...named, request: z.string().optional() }), ({ vault, request }) =>
      personal.cancel(vault, request),
    ),
    'personal.retry': route(z.object(named), ({ vault }) => personal.use(vault, (elicitation) => elicitation.playOn())),
    'personal.winners': route(z.strictObject(named), ({ vault }) =>
      personal.use(vault, ({ db }) => describeWinners(db)),
    ),
    'personal.export': route(z.object({ ...named, persona }), async ({ vault, persona }) => {
      const { from, system } = await personal.use(vault, ({ db }) => exportOf(db, persona))
      return { system, modelfile: modelfile(from, system) }
    }),
    'personal.createModel': route(ofModel.extend({ persona }), ({ vault, name, persona }) =>
      personal.use(vault, ({ db }) => createModel(lab, db, name, persona)),
    ),
    'personal.updateModel': route(ofModel.extend({ persona }), ({ vault, name, persona }) =>
      personal.use(vault, ({ db }) => updateModel(lab, db, name, persona)),
    ),
    'personal.removeModel': route(ofModel, ({ vault, name }) =>
      personal.use(vault, ({ db }) => removeModel(lab, db, name)),
    ),
  }
}
