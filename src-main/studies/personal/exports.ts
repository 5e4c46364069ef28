// What leaves the vault: a winning persona, as text or as a model in Ollama.
import { InputError } from '../../foundation/errors.ts'
import { removePersonaModel, createPersonaModel, type PersonaModel } from '../../models/create.ts'
import { canonicalName } from '../../models/ollama/client.ts'
import type { Database } from '../../store/database.ts'
import type { Lab } from '../../store/lab.ts'
import { systemPrompt } from '../persona-export.ts'
import { saveDocument, readDocument } from '../play/documents.ts'
import { quotedPassages, type Passage } from './quoted-passages.ts'
import { winnersOf } from './workspace.ts'

export interface Winner {
  persona: string
  request: string
  /** The persona's text, with what it quotes of the person's writing marked. */
  passages: Passage[]
  /** The models made from this vault, and whether each is this persona on the present generator. */
  models: { name: string; current: boolean }[]
}

export function describeWinners(db: Database): Winner[] {
  const chats = (readDocument(db, 'importedChats') ?? []).flatMap(({ input, output }) => [input, output])
  const writing = [readDocument(db, 'writing') ?? '', ...chats].join('\n')
  const { generator } = readDocument(db, 'course')!.models
  return winnersOf(db).map(({ persona, request }) => ({
    persona,
    request,
    passages: quotedPassages(persona, writing),
    models: createdModels(db).map(({ name, from, system }) => ({
      name,
      current: from === generator && system === systemPrompt(persona),
    })),
  }))
}

/** The named winner, or else the latest, as a system prompt for the generator. */
export function exportOf(db: Database, named?: string): Omit<PersonaModel, 'name'> {
  const winner = winnersOf(db).find(({ persona }) => named === undefined || persona === named)
  if (winner) return { from: readDocument(db, 'course')!.models.generator, system: systemPrompt(winner.persona) }
  throw new InputError(
    named === undefined
      ? 'No persona has won yet. Prefer a reply on a request first.'
      : 'That persona has won none of your requests, so nothing was exported.',
  )
}

export async function createModel(lab: Lab, db: Database, name: string, persona?: string): Promise<void> {
  const model = { name, ...exportOf(db, persona) }
  await createPersonaModel(lab, model)
  saveDocument(db, 'createdModels', [...otherModels(db, name), model])
}

export async function updateModel(lab: Lab, db: Database, name: string, persona?: string): Promise<void> {
  const earlier = createdModel(db, name)
  const model = { ...earlier, ...exportOf(db, persona) }
  await createPersonaModel(lab, model, earlier)
  saveDocument(
    db,
    'createdModels',
    createdModels(db).map((each) => (each.name === model.name ? model : each)),
  )
}

export async function removeModel(lab: Lab, db: Database, name: string): Promise<{ removed: boolean }> {
  const removed = await removePersonaModel(lab, createdModel(db, name))
  saveDocument(db, 'createdModels', otherModels(db, name))
  return { removed }
}

function createdModels(db: Database): PersonaModel[] {
  return readDocument(db, 'createdModels') ?? []
}

function createdModel(db: Database, name: string): PersonaModel {
  const found = createdModels(db).find((model) => canonicalName(model.name) === canonicalName(name))
  if (!found) throw new InputError(`"${name}" was not created from your data, so it is left as it is.`)
  return found
}

function otherModels(db: Database, name: string): PersonaModel[] {
  return createdModels(db).filter((model) => canonicalName(model.name) !== canonicalName(name))
}
