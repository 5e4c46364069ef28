import { z } from 'zod'
import { previewChats } from '../datasets/chat-exports/preview.ts'
import { route, type Route } from '../foundation/route.ts'
import { inPool, task } from '../runs/tasks.ts'
import type { Lab } from '../store/lab.ts'
import { choices } from '../store/person.ts'
import type { Assistant } from '../studies/assistant/assistant.ts'
import { exportChoices, exportForms, readChoices, tallyTests } from '../studies/assistant/choices.ts'
import { importedEntries } from '../studies/assistant/history.ts'
import { assistantSettings } from '../studies/assistant/settings.ts'
import type { Personal } from '../studies/personal/vault.ts'
import { readDocument } from '../studies/play/documents.ts'
import { requestText } from '../studies/play/protocol.ts'
import { named } from './personal.ts'

export const assistantTasks = {
  preview: task('Reading your chats', (_, path: string, { progress }) => previewChats(path, progress)),
}

const ofVault = z.strictObject(named)
const ofRequest = ofVault.extend({ request: z.int() })

export function assistantRoutes(lab: Lab, personal: Personal) {
  function ofAssistant<Input extends z.ZodType<z.output<typeof ofVault>>, Output>(
    input: Input,
    handle: (assistant: Assistant, input: z.output<Input>) => Output | Promise<Output>,
  ): Route<Input, Output> {
    return route(input, async (given) => handle(await personal.assistant(given.vault), given))
  }

  return {
    'assistant.status': ofAssistant(ofVault, (assistant) => assistant.status()),
    'assistant.configure': ofAssistant(
      ofVault.extend({ changes: assistantSettings.partial() }),
      (assistant, { changes }) => assistant.configure(changes),
    ),
    'assistant.replaceKey': ofAssistant(ofVault, (assistant) => assistant.replaceKey()),
    'assistant.taste': ofAssistant(ofVault, (assistant) => assistant.taste()),
    'assistant.compare': ofAssistant(ofRequest, ({ comparisons }, { request }) => comparisons.open(request)),
    'assistant.discard': ofAssistant(ofRequest, ({ comparisons }, { request }) =>
      comparisons.discard(({ id }) => id === request),
    ),
    'assistant.test': ofAssistant(ofVault.extend({ request: requestText.optional() }), (assistant, { request }) =>
      assistant.test(request),
    ),
    'assistant.choose': ofAssistant(
      ofVault.extend({ pair: z.int(), choice: z.enum(choices) }),
      ({ comparisons }, { pair, choice }) => comparisons.choose(pair, choice),
    ),
    'assistant.leave': ofAssistant(ofVault, ({ comparisons }) => comparisons.leave()),
    'assistant.choices': route(ofVault, ({ vault }) => personal.use(vault, ({ db }) => readChoices(db))),
    'assistant.tally': route(ofVault, ({ vault }) => personal.use(vault, ({ db }) => tallyTests(readChoices(db)))),
    'assistant.undo': route(ofVault.extend({ choice: z.string() }), ({ vault, choice }) =>
      personal.undo(vault, choice),
    ),
    'assistant.export': route(ofVault.extend({ form: z.enum(exportForms) }), ({ vault, form }) =>
      personal.use(vault, ({ db }) => exportChoices(db, form)),
    ),
    'assistant.previewChats': route(z.strictObject({ path: z.string().min(1) }), ({ path }) =>
      inPool(lab, assistantTasks.preview, path),
    ),
    'assistant.importChats': route(ofVault.extend({ chats: importedEntries }), ({ vault, chats }) =>
      personal.importChats(vault, chats),
    ),
    'assistant.importedChats': route(ofVault, ({ vault }) =>
      personal.use(vault, ({ db }) => (readDocument(db, 'importedChats') ?? []).toReversed()),
    ),
  }
}
