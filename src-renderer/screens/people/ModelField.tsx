import { useId, type ReactNode } from 'react'
import { Link } from 'wouter'
import { TextField } from '../../components/fields.tsx'
import { useModels } from '../models/model-status.ts'

interface ModelFieldProps {
  label: string
  role: 'generator' | 'embedder' | 'judge'
  /** Undefined takes the default model. */
  value: string | undefined
  onChange: (name: string | undefined) => void
}

export function ModelField({ label, role, value, onChange }: ModelFieldProps): ReactNode {
  const list = useId()
  const status = useModels().data
  const usable = status?.models.filter((model) => !model.cloud && model.embeds === (role === 'embedder'))
  const name = (value ?? status?.defaults[role])?.replace(/:latest$/, '')
  const isMissing = usable?.every((model) => model.name !== name)
  return (
    <div>
      <TextField
        label={label}
        list={list}
        value={value ?? ''}
        placeholder={status?.defaults[role]}
        hint={
          isMissing && (
            <>
              Not installed. <Link href="/models">Get models</Link>
            </>
          )
        }
        onChange={(text) => onChange(text || undefined)}
      />
      <datalist id={list}>
        {usable?.map((model) => (
          <option key={model.name + model.digest}>{model.name}</option>
        ))}
      </datalist>
    </div>
  )
}
