import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import { wordsOf } from '../foundation/words.ts'
import { listed } from './decision.ts'
import { digestOf } from './layouts/leaks.ts'
import type { DatasetUser } from './types.ts'

export interface UserList<User extends DatasetUser = DatasetUser> {
  /** What messages call the data set. */
  name: string
  format: string
  /** Of its bytes. */
  hash: string
  users: User[]
}

/** "7", "P01", "user_12": unrelated data sets number their users alike. */
const serial = /^\D{0,12}\d{1,6}$/

/** Shorter outputs, such as ratings, are alike by chance. */
const tellingWords = 3

/** The user is the statistical unit, so one who is in several data sets counts in the first alone. */
export function withoutRepeats<User extends DatasetUser>(
  list: UserList<User>,
  earlier: UserList[],
): { users: User[]; notes: string[] } {
  let { users } = list
  const notes: string[] = []
  for (const other of earlier) {
    const kinshipOf = kinshipWith(other.users)
    const samePopulation = populationOf(list) === populationOf(other)
    const kinship = Map.groupBy(users, (user) => {
      const found = kinshipOf(user)
      if (samePopulation) return found
      return found === 'same' ? 'alike' : 'none'
    })
    const same = new Set(kinship.get('same'))
    const alike = kinship.get('alike') ?? []
    const remedy = 'so the same people would count twice. Remove one entry, or give each a spec of its own.'
    if (same.size > 0 && list.hash === other.hash)
      throw new InputError(`data: ${list.name} is the same file as "${other.name}", ${remedy}`)
    if (same.size === users.length) {
      throw new InputError(
        `data: every user of ${list.name} is also in "${other.name}", ${remedy} If they are other people, give them other names.`,
      )
    }
    users = users.filter((user) => !same.has(user))
    if (same.size > 0)
      notes.push(
        `Users who are also in ${other.name}, by name or by writing, and count there alone ${named([...same])}`,
      )
    if (alike.length > 0) {
      notes.push(
        `Users who ${samePopulation ? 'are numbered' : 'are named or write'} like users of ${other.name}, and count as other people ${named(alike)}. If they are the same people, overall intervals and p-values are too small: give each data set a spec of its own.`,
      )
    }
  }
  return { users, notes }
}

/** LaMP's and LongLaMP's tasks and PrefEval each drew their own people, and gave them their own ids. */
function populationOf({ format }: UserList): string {
  if (format.startsWith('prefeval')) return 'prefeval'
  return format.includes('lamp') ? format : 'tables, chats and banks'
}

function named(users: DatasetUser[]): string {
  return `(${listed(users.map(({ id, name = id }) => name))}): ${users.length}`
}

/** The same person has the same name, or mostly the same writing, or the same serial number and some of the same writing. */
function kinshipWith(others: DatasetUser[]): (user: DatasetUser) => 'same' | 'alike' | 'none' {
  const byName = new Map<string, Set<string>>()
  const byDigest = new Map<string, Set<string>>()
  for (const other of others) {
    const writing = writingOf(other)
    for (const name of namesOf(other)) byName.set(name, writing)
    for (const digest of writing) byDigest.set(digest, writing)
  }
  return (user) => {
    const writing = writingOf(user)
    for (const [other, { length }] of Map.groupBy(writing, (digest) => byDigest.get(digest))) {
      if (other && length > 1 && 2 * length > Math.min(other.size, writing.size)) return 'same'
    }
    const name = namesOf(user).find((each) => byName.has(each))
    if (name === undefined) return 'none'
    return serial.test(name) && byName.get(name)!.isDisjointFrom(writing) ? 'alike' : 'same'
  }
}

function namesOf({ id, name }: DatasetUser): string[] {
  return name === undefined ? [id] : [id, name]
}

/** A digest of each telling entry, or for a user who has none, one of all entries together. */
function writingOf({ history, queries }: DatasetUser): Set<string> {
  const entries = [...history, ...queries.map(({ input, target }) => ({ input, output: target.text }))]
  const telling = entries.filter(({ output }) => wordsOf(output).length >= tellingWords)
  return new Set(telling.length > 0 ? telling.map(digestOf) : [hashOf(entries)])
}
