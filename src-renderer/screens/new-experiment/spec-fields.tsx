import { useState, type ReactNode } from 'react'
import { Checkbox, NumberField, Select, TextField, type Choice } from '../../components/fields.tsx'
import { valueAt, withValue, type Draft } from './draft.ts'

/** A spec, or one entry of a list in it. */
export interface Form {
  draft: Draft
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
): { value?: Value; fallback?: Value; set: (value?: Value) => void } {
  const path = at.split('.')
  return {
    value: (valueAt(form.draft, path) ?? undefined) as Value | undefined,
    fallback: valueAt(form.defaults, path) as Value | undefined,
    set: (value) => form.onChange((withValue(form.draft, path, value) ?? {}) as Draft),
  }
}

export function SpecNumber({ form, at, empty, ...rest }: SpecFieldProps & { step?: number }): ReactNode {
  const { value, fallback, set } = fieldOf<number>(form, at)
  return <NumberField {...rest} min={0} value={value} placeholder={empty ?? String(fallback ?? '')} onChange={set} />
}

export function SpecText({ form, at, empty, ...rest }: SpecFieldProps & { list?: string }): ReactNode {
  const { value = '', fallback, set } = fieldOf<string>(form, at)
  return (
    <TextField {...rest} value={value} placeholder={empty ?? fallback} onChange={(text) => set(text || undefined)} />
  )
}

export function SpecSelect({
  form,
  at,
  ...rest
}: SpecFieldProps & { options: readonly (string | Choice)[] }): ReactNode {
  const { value, fallback = '', set } = fieldOf<string>(form, at)
  return <Select {...rest} value={value ?? fallback} onChange={set} />
}

export function SpecCheckbox({ form, at, ...rest }: SpecFieldProps): ReactNode {
  const { value, fallback = false, set } = fieldOf<boolean>(form, at)
  return <Checkbox {...rest} checked={value ?? fallback} onChange={set} />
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
  const { value, fallback, set } = fieldOf<unknown>(form, at)
  const [typed, setTyped] = useState('')
  const read = (text: string): unknown => {
    const words = text.match(/[^\s,;]+/g)
    return words ? parse(words) : undefined
  }
  const show = (list: unknown): string => [list ?? []].flat().join(', ')
  return (
    <TextField
      {...rest}
      value={show(read(typed)) === show(value) ? typed : show(value)}
      placeholder={empty ?? show(fallback)}
      onChange={(text) => {
        setTyped(text)
        set(read(text))
      }}
    />
  )
}
