import { InputError } from '../../foundation/errors.ts'

/** The names that each column of a user's own table may have. An earlier name wins over a later one. */
const names = {
  user: ['user', 'userid', 'username', 'author', 'writer'],
  input: ['input', 'prompt', 'question', 'query'],
  output: ['output', 'response', 'answer', 'reply', 'completion', 'reference'],
  split: ['split'],
}

export type Column = keyof typeof names

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}

export function missingColumns(keys: string[]): Column[] {
  const given = keys.map(plain)
  return (['user', 'input', 'output'] as const).filter((column) => !names[column].some((name) => given.includes(name)))
}

/** Which key holds each column, whatever its letter case, spaces and punctuation. */
export function findColumns(keys: string[], source: string): Partial<Record<Column, string>> {
  const spellings = Map.groupBy(keys, plain)
  const found = Object.entries(names).map(([column, choices]) => {
    const [key, rival] = choices.map((name) => spellings.get(name)).find(Boolean) ?? []
    if (rival) throw new InputError(`${source}: both "${key}" and "${rival}" could be the ${column}. Rename one.`)
    return [column, key]
  })
  return Object.fromEntries(found)
}
