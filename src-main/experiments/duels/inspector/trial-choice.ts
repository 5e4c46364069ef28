import { union } from 'd3'
import { InputError } from '../../../foundation/errors.ts'
import type { Database } from '../../../store/database.ts'
import { listRunUsers, listUserTrials, type TrialRow, type UserKey } from '../../../store/results.ts'

export interface TrialPlace extends UserKey {
  label: string
  seed: number
}

interface ChosenTrial {
  place: TrialPlace
  trial: TrialRow
  /** The other seeds that this user and method have. */
  seeds: number[]
}

/** Methods whose choices are the most worth looking into, first. */
const preferred = ['id-tap', 'scout', 'pohf', 'double-ts', 'knockout']

/** The trial nearest to what is asked for: whatever is left open, or is not in the run, takes its first value. */
export function chooseTrial(db: Database, runId: string, wanted: Partial<TrialPlace>): ChosenTrial {
  const narrow = <Item>(items: Item[], test: (item: Item) => boolean): Item[] =>
    items.some(test) ? items.filter(test) : items

  let users = listRunUsers(db, runId)
  for (const key of ['condition', 'dataset', 'user'] as const)
    users = narrow(users, (user) => user[key] === wanted[key])
  if (users.length === 0) throw new InputError('This run has no results yet. They appear once its first user is done.')
  const { condition, dataset, user } = users[0]

  let trials = narrow(listUserTrials(db, runId, users[0]), ({ label }) => label === wanted.label)
  for (const name of preferred) trials = narrow(trials, ({ method }) => method === name)
  trials = trials.filter(({ label }) => label === trials[0].label)
  const [trial] = narrow(trials, ({ seed }) => seed === wanted.seed)
  return {
    place: { condition, dataset, user, label: trial.label, seed: trial.seed },
    trial,
    seeds: [...union(trials.map(({ seed }) => seed))],
  }
}
