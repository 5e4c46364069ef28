import { createCipheriv, createDecipheriv, randomBytes, scrypt } from 'node:crypto'
import { z } from 'zod'

const bytes = z.base64()

/** A key encrypted with AES-256-GCM under another. */
export const sealedKey = z.object({ nonce: bytes, key: bytes, tag: bytes })
export type SealedKey = z.infer<typeof sealedKey>

/** A key sealed under a passphrase. It names its own cost, so that a later release can raise that. */
export const lockSchema = z.object({
  derivation: z.literal('scrypt'),
  cost: z.object({
    N: z
      .int()
      .min(2)
      .max(2 ** 20),
    r: z.int().min(1).max(8),
    p: z.int().min(1).max(16),
  }),
  salt: bytes,
  sealed: sealedKey,
})
export type Lock = z.infer<typeof lockSchema>

/** 128 MiB of memory for each guess. */
export const derivationCost: Lock['cost'] = { N: 2 ** 17, r: 8, p: 1 }

export function newKey(): Buffer {
  return randomBytes(32)
}

export function seal(key: Buffer, under: Buffer): SealedKey {
  const nonce = randomBytes(12)
  const cipher = createCipheriv('aes-256-gcm', under, nonce)
  const encrypted = Buffer.concat([cipher.update(key), cipher.final()])
  return {
    nonce: nonce.toString('base64'),
    key: encrypted.toString('base64'),
    tag: cipher.getAuthTag().toString('base64'),
  }
}

/** Null if it was sealed under another key, or has been changed. */
export function unseal({ nonce, key, tag }: SealedKey, under: Buffer): Buffer | null {
  try {
    const decipher = createDecipheriv('aes-256-gcm', under, Buffer.from(nonce, 'base64'), { authTagLength: 16 })
    decipher.setAuthTag(Buffer.from(tag, 'base64'))
    return Buffer.concat([decipher.update(key, 'base64'), decipher.final()])
  } catch {
    return null
  }
}

export async function lockKey(key: Buffer, passphrase: string): Promise<Lock> {
  const recipe = { derivation: 'scrypt' as const, cost: derivationCost, salt: randomBytes(16).toString('base64') }
  return { ...recipe, sealed: seal(key, await derive(passphrase, recipe)) }
}

/** Null if the passphrase is wrong. */
export async function unlockKey(lock: Lock, passphrase: string): Promise<Buffer | null> {
  return unseal(lock.sealed, await derive(passphrase, lock))
}

function derive(passphrase: string, { cost, salt }: Pick<Lock, 'cost' | 'salt'>): Promise<Buffer> {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r }
  return new Promise((resolve, reject) =>
    // Normalised, because keyboards differ in how they compose an accented letter.
    scrypt(passphrase.normalize('NFKC'), Buffer.from(salt, 'base64'), 32, options, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  )
}
