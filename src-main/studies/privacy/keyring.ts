import { InputError } from '../../foundation/errors.ts'
import type { Lab } from '../../store/lab.ts'
import { safeFolder, unlockSafe, type Safe } from './vaults.ts'

/** The studies that are unlocked in this process. */
export interface Keyring {
  /** Checks the passphrase, also where the study is unlocked already. */
  unlock(study: string, passphrase: string): Promise<void>
  hold(study: string, safe: Safe): void
  lock(study: string): void
  has(study: string): boolean
  unlocked(): string[]
  safeOf(study: string): Safe
}

export function createKeyring(lab: Lab): Keyring {
  const safes = new Map<string, Safe>()
  return {
    unlock: async (study, passphrase) => void safes.set(study, await unlockSafe(safeFolder(lab, study), passphrase)),
    hold: (study, safe) => void safes.set(study, safe),
    lock: (study) => void safes.delete(study),
    has: (study) => safes.has(study),
    unlocked: () => [...safes.keys()],
    safeOf(study) {
      const safe = safes.get(study)
      if (!safe) throw new InputError('The study is locked. Enter its passphrase.')
      return safe
    },
  }
}
