import { useId, type ReactNode } from 'react'
import { Link } from 'wouter'
import { TextField } from '../../components/fields.tsx'
import { useModels } from '../models/model-status.ts'

interface ModelFieldProps {
  label: string
  role: 'generator' | 'embedder' | 'judge'
  path: string
  /** The model in use, which an empty field keeps. Without it, an empty field takes the default model. */
  present?: string
  value: string | undefined
  onChange: (name: string | undefined) => void
}

export function ModelField({ label, role, path, present, value, onChange }: ModelFieldProps): ReactNode {
  const list = useId()
  const status = useModels().data
  const usable = status?.models.filter((model) => !model.cloud && model.embeds === (role === 'embedder'))
  const usual = present ?? status?.defaults[role]
  const name = (value ?? usual)?.replace(/:latest$/, '')
  const isMissing = status?.models.every((model) => model.name !== name)
  return (
    <div>
      <TextField
        label={label}
        path={path}
        list={list}
        value={value ?? ''}
        placeholder={usual}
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
