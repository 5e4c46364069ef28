import { pinOf } from '../models/locate.ts'
import type { Gateway } from '../models/types.ts'
import type { Manifest } from '../store/runs.ts'

/** What each name stands for now. */
export async function pinModels(gateway: Gateway, names: string[]): Promise<Manifest['models']> {
  const pins = names.map(async (name) => [name, pinOf(await gateway.describe(name))] as const)
  return Object.fromEntries(await Promise.all(pins))
}
