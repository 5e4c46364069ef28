import { useState, type ReactNode } from 'react'
import type { Judging } from '../../../src-main/judges/judging.ts'
import { Checkbox, NumberField, Select, TextField, type Choice } from '../../components/fields.tsx'
import { JudgingField } from '../../components/JudgingField.tsx'
import { valueAt, withValue, type Draft } from './draft.ts'

/** A spec, or one entry of a list in it. */
export interface Form {
  draft: Draft
  /** An entry's place in the spec, such as "assistants.1". */
  path?: string
  /** What the engine assumes where the draft is silent. */
  defaults: unknown
  onChange: (draft: Draft) => void
}

export interface SpecFieldProps {
  form: Form
  /** The key in the spec, such as "personas.count". */
  at: string
  label: string
  hint?: ReactNode
  /** What an empty field means, where there is no default to show. */
  empty?: string
}

export function fieldOf<Value>(
  form: Form,
  at: string,
): { path: string; value?: Value; fallback?: Value; set: (value?: Value) => void } {
  const path = at.split('.')
  return {
    path: form.path ? `${form.path}.${at}` : at,
    value: (valueAt(form.draft, path) ?? undefined) as Value | undefined,
    fallback: valueAt(form.defaults, path) as Value | undefined,
    set: (value) => form.onChange((withValue(form.draft, path, value) ?? {}) as Draft),
  }
}

export function SpecNumber({ form, at, empty, ...rest }: SpecFieldProps & { step?: number }): ReactNode {
  const { path, value, fallback, set } = fieldOf<number>(form, at)
  return (
    <NumberField
      {...rest}
      path={path}
      min={0}
      value={value}
      placeholder={empty ?? String(fallback ?? '')}
      onChange={set}
    />
  )
}

export function SpecText({ form, at, empty, ...rest }: SpecFieldProps & { list?: string }): ReactNode {
  const { path, value = '', fallback, set } = fieldOf<string>(form, at)
  return (
    <TextField
      {...rest}
      path={path}
      value={value}
      placeholder={empty ?? fallback}
      onChange={(text) => set(text || undefined)}
    />
  )
}

export function SpecSelect({
  form,
  at,
  ...rest
}: SpecFieldProps & { options: readonly (string | Choice)[] }): ReactNode {
  const { path, value, fallback = '', set } = fieldOf<string>(form, at)
  return <Select {...rest} path={path} value={value ?? fallback} onChange={set} />
}

export function SpecCheckbox({ form, at, ...rest }: SpecFieldProps): ReactNode {
  const { path, value, fallback, set } = fieldOf<boolean>(form, at)
  // A switch that has no default is off when it is left out.
  const change = (on: boolean): void => set(fallback === undefined && !on ? undefined : on)
  return <Checkbox {...rest} path={path} checked={value ?? fallback ?? false} onChange={change} />
}

/** `inherited` is the way of the run that the spec scores again. */
export function SpecJudging({ form, inherited }: { form: Form; inherited?: Judging }): ReactNode {
  const { path, value, fallback, set } = fieldOf<Judging>(form, 'judging')
  return <JudgingField path={path} value={value ?? inherited ?? fallback!} onChange={set} />
}

/** A word that is no number stays, for the engine to refuse by name. */
export function numbersAmong(words: string[]): (number | string)[] {
  return words.map((word) => (/^-?\d*\.?\d+$/.test(word) ? Number(word) : word))
}

/** Keeps the text as typed, separators included, for as long as it reads as the spec's value. */
export function SpecList({
  form,
  at,
  empty,
  parse,
  ...rest
}: SpecFieldProps & { parse: (words: string[]) => unknown }): ReactNode {
  const { path, value, fallback, set } = fieldOf<unknown>(form, at)
  const [typed, setTyped] = useState('')
  const read = (text: string): unknown => {
    const words = text.match(/[^\s,;]+/g)
    return words ? parse(words) : undefined
  }
  const show = (list: unknown): string => [list ?? []].flat().join(', ')
  return (
    <TextField
      {...rest}
      path={path}
      value={show(read(typed)) === show(value) ? typed : show(value)}
      placeholder={empty ?? show(fallback)}
      onChange={(text) => {
        setTyped(text)
        set(read(text))
      }}
    />
  )
}
