import type { ReactNode } from 'react'
import type { Outline } from '../../../src-main/experiments/duels/dashboards.ts'
import type { TrialPlace } from '../../../src-main/experiments/duels/inspector/trial-choice.ts'
import { Select } from '../../components/fields.tsx'
import { useAddress, type Address } from '../../frame/address.ts'
import { type Scope } from './location.ts'

/** Narrows a screen to a condition, and optionally to a data set and a user. */
export function ScopePicker({
  outline,
  scope,
  withUsers,
}: {
  outline: Outline
  scope: Scope
  withUsers?: boolean
}): ReactNode {
  const { choose } = useAddress()
  const { datasets } = conditionOf(outline, scope.condition)
  const users = datasets
    .filter(({ name }) => name === (scope.dataset ?? name))
    .flatMap(({ name, users }) =>
      users.map((user) => ({
        value: JSON.stringify([name, user]),
        label: datasets.length > 1 && scope.dataset === undefined ? `${name}: ${user}` : user,
      })),
    )
  function chooseUser(value: string): void {
    const [dataset, user] = value === '' ? [scope.dataset] : (JSON.parse(value) as string[])
    choose({ dataset: user === undefined && datasets.length === 1 ? undefined : dataset, user, page: undefined })
  }
  return (
    <>
      <ConditionPicker outline={outline} value={scope.condition} />
      {datasets.length > 1 && (
        <Select
          label="Data set"
          value={scope.dataset ?? ''}
          options={[{ value: '', label: 'All data sets' }, ...datasets.map(({ name }) => name)]}
          onChange={(dataset) => choose({ dataset: dataset || undefined, user: undefined, page: undefined })}
        />
      )}
      {withUsers && (
        <Select
          label="User"
          value={scope.user === undefined ? '' : JSON.stringify([scope.dataset ?? datasets[0].name, scope.user])}
          options={[{ value: '', label: 'All users' }, ...users]}
          onChange={chooseUser}
        />
      )}
    </>
  )
}

/** Picks exactly one trial. */
export function TrialPicker({
  outline,
  place,
  seeds,
}: {
  outline: Outline
  place: TrialPlace
  seeds: number[]
}): ReactNode {
  const { choose } = useAddress()
  const { datasets } = conditionOf(outline, place.condition)
  const pick = (changes: Partial<TrialPlace>): void =>
    choose({ ...place, ...changes, round: undefined, persona: undefined })
  return (
    <>
      <ConditionPicker outline={outline} value={place.condition} />
      {datasets.length > 1 && (
        <Select
          label="Data set"
          value={place.dataset}
          options={datasets.map(({ name }) => name)}
          onChange={(dataset) => pick({ dataset })}
        />
      )}
      <Select
        label="User"
        value={place.user}
        options={datasets.find(({ name }) => name === place.dataset)?.users ?? []}
        onChange={(user) => pick({ user })}
      />
      <Select label="Method" value={place.label} options={outline.labels} onChange={(label) => pick({ label })} />
      {seeds.length > 1 && (
        <Select
          label="Seed"
          value={String(place.seed)}
          options={seeds.map(String)}
          onChange={(seed) => pick({ seed: Number(seed) })}
        />
      )}
    </>
  )
}

export function MetricPicker({
  outline,
  label,
  hideLabel,
}: {
  outline: Outline
  label: string
  hideLabel?: boolean
}): ReactNode {
  const address = useAddress()
  return (
    <Select
      label={label}
      hideLabel={hideLabel}
      value={metricOf(outline, address)}
      options={outline.metrics}
      onChange={(metric) => address.choose({ metric })}
    />
  )
}

export function metricOf(outline: Outline, address: Address): string {
  return outline.metrics.find(({ value }) => value === address.text('metric'))?.value ?? 'rougeL'
}

export function conditionOf({ conditions }: Outline, wanted: string | undefined): Outline['conditions'][number] {
  return conditions.find(({ name }) => name === wanted) ?? conditions[0]
}

function ConditionPicker({ outline, value }: { outline: Outline; value: string | undefined }): ReactNode {
  const { choose } = useAddress()
  if (outline.conditions.length < 2) return null
  return (
    <Select
      label="Condition"
      value={conditionOf(outline, value).name}
      options={outline.conditions.map(({ name }) => name)}
      onChange={(condition) => choose({ condition, round: undefined, page: undefined })}
    />
  )
}
