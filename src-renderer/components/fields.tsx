import { useId, useState, type ComponentProps, type ReactNode } from 'react'
import { FieldMessage, useFieldError } from './Form.tsx'

interface Labelled {
  label: string
  hint?: ReactNode
  /** Keeps the label for screen readers only, as in a toolbar. */
  hideLabel?: boolean
  /** The value's place in the request that the enclosing `<Form>` sends, such as "design.rounds". */
  path?: string
  /** A problem that the page found by itself. */
  error?: string
}

type Controlled<Tag extends 'input' | 'textarea' | 'select', Value> = Labelled &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: Value; onChange: (value: Value) => void }

export interface Choice<Value extends string = string> {
  value: Value
  label: string
}

interface Control {
  id: string
  className: string
  'aria-describedby': string | undefined
  'aria-invalid': true | undefined
}

/** The attributes that tie a control to its error and hint, and those two as they stand below it. */
function useNotes(
  { hint, path, error }: Omit<Labelled, 'label'>,
  value: unknown,
): [Omit<Control, 'className'>, ReactNode] {
  const id = useId()
  const refusal = useFieldError(path, value)
  const message = error ?? refusal
  const describedBy = [message && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(' ')
  return [
    { id, 'aria-describedby': describedBy || undefined, 'aria-invalid': message ? true : undefined },
    <>
      {message && <FieldMessage id={`${id}-error`}>{message}</FieldMessage>}
      {hint && (
        <div id={`${id}-hint`} className="muted small">
          {hint}
        </div>
      )}
    </>,
  ]
}

function Field({
  label,
  hideLabel,
  value,
  children,
  ...rest
}: Labelled & { value: unknown; children: (control: Control) => ReactNode }): ReactNode {
  const [control, notes] = useNotes(rest, value)
  return (
    <div className="field">
      <label htmlFor={control.id} className={hideLabel ? 'visually-hidden' : 'field-label'}>
        {label}
      </label>
      {children({ ...control, className: 'control' })}
      {notes}
    </div>
  )
}

export function TextField({
  label,
  hint,
  hideLabel,
  path,
  error,
  onChange,
  ...rest
}: Controlled<'input', string>): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel, path, error }} value={rest.value}>
      {(control) => (
        <input
          spellCheck={false}
          autoComplete="off"
          {...control}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}

export function TextArea({
  label,
  hint,
  hideLabel,
  path,
  error,
  onChange,
  ...rest
}: Controlled<'textarea', string>): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel, path, error }} value={rest.value}>
      {(control) => (
        <textarea
          spellCheck={false}
          autoComplete="off"
          rows={4}
          {...control}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}

/** An empty field is `undefined`. */
export function NumberField({ value, onChange, error, ...rest }: Controlled<'input', number | undefined>): ReactNode {
  const [isUnreadable, setUnreadable] = useState(false)
  return (
    <TextField
      type="number"
      {...rest}
      error={isUnreadable && value === undefined ? 'Give a number.' : error}
      value={String(value ?? '')}
      onInput={(event) => setUnreadable(event.currentTarget.validity.badInput)}
      onChange={(text) => onChange(text === '' ? undefined : Number(text))}
    />
  )
}

export function Select<Value extends string>({
  label,
  hint,
  hideLabel,
  path,
  error,
  options,
  onChange,
  ...rest
}: Controlled<'select', Value> & { options: readonly (Value | Choice<Value>)[] }): ReactNode {
  const choices = options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option))
  return (
    <Field {...{ label, hint, hideLabel, path, error }} value={rest.value}>
      {(control) => (
        <select {...control} {...rest} onChange={(event) => onChange(event.target.value as Value)}>
          {choices.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

interface CheckboxProps extends Pick<Labelled, 'hint' | 'path' | 'error'> {
  label: ReactNode
  checked: boolean
  disabled?: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, hint, path, error, onChange, ...rest }: CheckboxProps): ReactNode {
  const [control, notes] = useNotes({ hint, path, error }, rest.checked)
  return (
    <div className="checkbox">
      <input type="checkbox" {...control} {...rest} onChange={(event) => onChange(event.target.checked)} />
      <label htmlFor={control.id}>{label}</label>
      {notes}
    </div>
  )
}

interface SegmentedProps<Value extends string> {
  label: string
  value: Value
  options: readonly Choice<Value>[]
  onChange: (value: Value) => void
}

/** One of a few, all visible. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>): ReactNode {
  const name = useId()
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.label}
        </label>
      ))}
    </div>
  )
}
