import { useId, type ReactNode } from 'react'
import './people.css'

interface ScaleProps<Value> {
  label: string
  points: { value: Value; label: string }[]
  /** Undefined until a point is chosen. */
  value: Value | undefined
  onChange: (value: Value) => void
}

export function Scale<Value>({ label, points, value, onChange }: ScaleProps<Value>): ReactNode {
  const name = useId()
  return (
    <div className="scale" role="radiogroup" aria-label={label}>
      {points.map((point) => (
        <label key={point.label}>
          <input type="radio" name={name} checked={point.value === value} onChange={() => onChange(point.value)} />
          {point.label}
        </label>
      ))}
    </div>
  )
}
