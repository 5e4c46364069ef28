import { installNativeBackend } from '../methods/backend/install.ts'
import { backendStatus, type BackendStatus } from '../methods/backend/probe.ts'
import { Interruption } from '../foundation/errors.ts'
import type { ReportProgress } from '../foundation/progress.ts'
import { defaultModels, modelNames, tinyModels } from '../models/catalog.ts'
import { setUpModels, type ModelsSetup } from '../models/setup/models.ts'
import { modelsStatus, type ModelsStatus } from '../models/status.ts'
import type { Lab } from '../store/lab.ts'

export interface SetupRequest {
  /** With none, and without `tiny`, the default models. */
  models?: string[]
  tiny?: boolean
  /** Whether to install the native TensorFlow back end too. */
  backend?: boolean
}

export interface SetupResult extends ModelsSetup {
  /** Null if it was not asked for. */
  backend: BackendStatus | null
}

export interface MachineStatus extends ModelsStatus {
  backend: BackendStatus
}

export function requestedModels({ models = [], tiny }: SetupRequest): string[] {
  if (tiny) return [...modelNames(tinyModels), ...models]
  return models.length > 0 ? models : modelNames(defaultModels)
}

export async function setUp(
  lab: Lab,
  request: SetupRequest,
  progress: ReportProgress,
  signal?: AbortSignal,
): Promise<SetupResult> {
  const models = await setUpModels(lab, requestedModels(request), progress, signal)
  return { ...models, backend: request.backend ? await setUpBackend(progress, signal) : null }
}

export async function machineStatus(lab: Lab, signal?: AbortSignal): Promise<MachineStatus> {
  const [models, backend] = await Promise.all([modelsStatus(lab, signal), backendStatus(signal)])
  return { ...models, backend }
}

/** Runs work without the native back end, so its absence is a note and no failure. */
async function setUpBackend(progress: ReportProgress, signal?: AbortSignal): Promise<BackendStatus> {
  try {
    return await installNativeBackend(progress, signal)
  } catch (error) {
    if (!(error instanceof Interruption)) throw error
    return { ...(await backendStatus()), note: error.message }
  }
}
