import { InputError } from '../../foundation/errors.ts'
import type { Lab } from '../../store/lab.ts'
import { vaultsFolder, unlockMasterKey, type MasterKey } from './vaults.ts'

/** The studies that are unlocked in this process. */
export interface Keyring {
  /** Checks the passphrase, also where the study is unlocked already. */
  unlock(study: string, passphrase: string): Promise<void>
  hold(study: string, masterKey: MasterKey): void
  lock(study: string): void
  has(study: string): boolean
  unlocked(): string[]
  masterKeyOf(study: string): MasterKey
}

export function createKeyring(lab: Lab): Keyring {
  const masterKeys = new Map<string, MasterKey>()
  return {
    unlock: async (study, passphrase) =>
      void masterKeys.set(study, await unlockMasterKey(vaultsFolder(lab, study), passphrase)),
    hold: (study, masterKey) => void masterKeys.set(study, masterKey),
    lock: (study) => void masterKeys.delete(study),
    has: (study) => masterKeys.has(study),
    unlocked: () => [...masterKeys.keys()],
    masterKeyOf(study) {
      const masterKey = masterKeys.get(study)
      if (!masterKey) throw new InputError('The study is locked. Enter its passphrase.')
      return masterKey
    },
  }
}
