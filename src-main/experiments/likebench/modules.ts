import { fieldError } from '../../foundation/field-errors.ts'
import { loadModule, type LoadedModule } from '../../foundation/modules/load.ts'
import { labelled, type AssistantSpec } from './assistant-spec.ts'
import type { LikeBenchSpec } from './spec.ts'

/** A reply may wait for a model of the module's own. */
const secondsForOneCall = 120

/** A spec's assistants, once its modules have given their names. */
export interface LoadedAssistants {
  assistants: AssistantSpec[]
  /** By label. */
  modules: Map<string, LoadedModule>
}

/** Runs the user's code, so it is only for planning and starting a run. */
export async function loadAssistants(spec: LikeBenchSpec): Promise<LoadedAssistants> {
  const { assistants, modules }: LoadedAssistants = { assistants: [], modules: new Map() }
  for (const [index, entry] of spec.assistants.entries()) {
    const at = `assistants.${index}`
    const module = entry.mode === 'module' ? await loadModule('assistant', entry, at, secondsForOneCall) : undefined
    const assistant = labelled(entry, module?.name)
    if (assistants.some(({ label }) => label === assistant.label))
      throw fieldError(`${at}.label`, `Two assistants are called "${assistant.label}". Give one its own label.`)
    assistants.push(assistant)
    if (module) modules.set(assistant.label, module)
  }
  return { assistants, modules }
}
