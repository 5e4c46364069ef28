import { loadBackend } from '../duels/backend/index.ts'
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

export interface BackendReport {
  backend: 'tensorflow' | 'wasm'
  device: string
  /** Why the native back end is not in use. Null if it is. */
  note: string | null
}

export interface SetupResult extends ModelsSetup {
  /** Null if it was not asked for. */
  backend: BackendReport | null
}

export interface MachineStatus extends ModelsStatus {
  backend: BackendReport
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
  return { ...models, backend: request.backend ? await backendReport() : null }
}

export async function machineStatus(lab: Lab, signal?: AbortSignal): Promise<MachineStatus> {
  const [models, backend] = await Promise.all([modelsStatus(lab, signal), backendReport()])
  return { ...models, backend }
}

async function backendReport(): Promise<BackendReport> {
  return { ...(await loadBackend()), note: null }
}
