// Each study, and "Personalise for me", has a folder of vaults and a master key, which its passphrase unlocks. A vault is
// one person's database under a random key of its own, so that destroying that key erases that person and nobody else.
import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import { fieldError } from '../../foundation/field-errors.ts'
import { hashOf } from '../../foundation/hash.ts'
import type { Database } from '../../store/database.ts'
import { openEncryptedDatabase } from '../../store/encrypted.ts'
import type { Lab } from '../../store/lab.ts'
import { lockKey, lockSchema, newKey, seal, sealedKey, unlockKey, unseal } from './keys.ts'

/** Opens the key of each vault in its folder. Unlocked, it exists in memory only. */
export interface MasterKey {
  folder: string
  key: Buffer
}

const shortestPassphrase = 10

export function vaultsFolder(lab: Lab, name: string): string {
  return path.join(lab.folder, 'vaults', name)
}

export function hasMasterKey(folder: string): boolean {
  return existsSync(lockFile(folder))
}

export async function createMasterKey(folder: string, passphrase: string): Promise<MasterKey> {
  checkLength(passphrase, 'passphrase')
  const key = newKey()
  const lock = await lockKey(key, passphrase)
  if (hasMasterKey(folder)) throw new InputError(`${folder} already has a passphrase. Unlock it, or erase it first.`)
  writeKeyFile(lockFile(folder), lock)
  return { folder, key }
}

export async function unlockMasterKey(folder: string, passphrase: string): Promise<MasterKey> {
  const key = await unlockKey(readKeyFile(lockFile(folder), lockSchema), passphrase)
  if (!key)
    throw fieldError('passphrase', 'That passphrase is wrong. Nothing was changed. Check caps lock and try again.')
  return { folder, key }
}

/** Seals the same key anew, so that no vault is touched. A copy of the folder still opens with the old passphrase. */
export async function changePassphrase(folder: string, passphrase: string, newPassphrase: string): Promise<void> {
  checkLength(newPassphrase, 'newPassphrase')
  const before = readKeyFile(lockFile(folder), lockSchema)
  const lock = await lockKey((await unlockMasterKey(folder, passphrase)).key, newPassphrase)
  if (readKeyFile(lockFile(folder), lockSchema).salt !== before.salt)
    throw new InputError('The passphrase was changed elsewhere meanwhile, and that change stands.')
  writeKeyFile(lockFile(folder), lock)
}

function checkLength(passphrase: string, field: string): void {
  if ([...passphrase.trim()].length >= shortestPassphrase) return
  throw fieldError(
    field,
    `The passphrase needs at least ${shortestPassphrase} characters. A few unrelated words work well.`,
  )
}

export function destroyVaults(folder: string): void {
  destroy(folder, lockFile(folder))
}

export function hasVault(folder: string, code: string): boolean {
  return existsSync(keyFile(folder, code)) && existsSync(databaseFile(folder, code))
}

/** The same for as long as the vault exists, and another for any that takes its place. Null if there is none. */
export function vaultId(folder: string, code: string): string | null {
  return existsSync(keyFile(folder, code)) ? hashOf(readFileSync(keyFile(folder, code), 'utf8')) : null
}

export function createVault(masterKey: MasterKey, code: string): Database {
  const key = newKey()
  writeKeyFile(keyFile(masterKey.folder, code), seal(key, masterKey.key))
  return openEncryptedDatabase(databaseFile(masterKey.folder, code), key)
}

export function openVault(masterKey: MasterKey, code: string): Database {
  const [keyPath, file] = [keyFile(masterKey.folder, code), databaseFile(masterKey.folder, code)]
  const key = unseal(readKeyFile(keyPath, sealedKey), masterKey.key)
  if (!key) throw damaged(keyPath)
  if (!existsSync(file)) throw damaged(file)
  try {
    return openEncryptedDatabase(file, key)
  } catch (error) {
    throw /^SQLITE_(NOTADB|CORRUPT)/.test((error as NodeJS.ErrnoException).code ?? '') ? damaged(file) : error
  }
}

export function readVault<Value>(masterKey: MasterKey, code: string, read: (db: Database) => Value): Value {
  const db = openVault(masterKey, code)
  try {
    return read(db)
  } finally {
    db.close()
  }
}

/** Takes the database with its log and backups. Close it first. */
export function destroyVault(folder: string, code: string): void {
  destroy(path.join(folder, code), keyFile(folder, code))
}

/** The key goes first, overwritten in place: whatever the disk keeps of the rest can then not be read. */
function destroy(folder: string, key: string): void {
  if (existsSync(key)) writeFileSync(key, randomBytes(statSync(key).size), { flag: 'r+', flush: true })
  rmSync(folder, { recursive: true, force: true })
}

function writeKeyFile(file: string, content: object): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
  writeFileSync(`${file}.partial`, JSON.stringify(content), { mode: 0o600, flush: true })
  renameSync(`${file}.partial`, file)
}

function readKeyFile<Content>(file: string, schema: z.ZodType<Content>): Content {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch (cause) {
    throw damaged(file, cause)
  }
}

function damaged(file: string, cause?: unknown): InputError {
  return new InputError(
    `${file} is missing or damaged. Restore it from a copy, or erase the data that it belongs to.`,
    { cause },
  )
}

const lockFile = (folder: string): string => path.join(folder, 'lock.json')
const keyFile = (folder: string, code: string): string => path.join(folder, code, 'key.json')
const databaseFile = (folder: string, code: string): string => path.join(folder, code, 'vault.db')
