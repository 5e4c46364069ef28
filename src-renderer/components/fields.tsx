import { useId, type ComponentProps, type ReactNode } from 'react'

interface Labelled {
  label: string
  hint?: ReactNode
  /** Keeps the label for screen readers only, as in a toolbar. */
  hideLabel?: boolean
}

type Controlled<Tag extends 'input' | 'textarea' | 'select', Value> = Labelled &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: Value; onChange: (value: Value) => void }

export interface Choice<Value extends string = string> {
  value: Value
  label: string
}

function Field({
  label,
  hint,
  hideLabel,
  children,
}: Labelled & { children: (control: { id: string; className: string }) => ReactNode }): ReactNode {
  const id = useId()
  const control = { id, className: 'control', 'aria-describedby': hint ? `${id}-hint` : undefined }
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'visually-hidden' : 'field-label'}>
        {label}
      </label>
      {children(control)}
      {hint && (
        <div id={`${id}-hint`} className="muted small">
          {hint}
        </div>
      )}
    </div>
  )
}

export function TextField({ label, hint, hideLabel, onChange, ...rest }: Controlled<'input', string>): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel }}>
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

export function TextArea({ label, hint, hideLabel, onChange, ...rest }: Controlled<'textarea', string>): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel }}>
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
export function NumberField({ value, onChange, ...rest }: Controlled<'input', number | undefined>): ReactNode {
  return (
    <TextField
      type="number"
      {...rest}
      value={String(value ?? '')}
      onChange={(text) => onChange(text === '' ? undefined : Number(text))}
    />
  )
}

export function Select<Value extends string>({
  label,
  hint,
  hideLabel,
  options,
  onChange,
  ...rest
}: Controlled<'select', Value> & { options: readonly (Value | Choice<Value>)[] }): ReactNode {
  const choices = options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option))
  return (
    <Field {...{ label, hint, hideLabel }}>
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

interface CheckboxProps {
  label: ReactNode
  hint?: ReactNode
  checked: boolean
  disabled?: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, hint, onChange, ...rest }: CheckboxProps): ReactNode {
  const id = useId()
  return (
    <div className="checkbox">
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...rest}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      {hint && (
        <div id={`${id}-hint`} className="muted small">
          {hint}
        </div>
      )}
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
