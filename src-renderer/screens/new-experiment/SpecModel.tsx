import { useId, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useModels } from '../models/model-status.ts'
import { fieldOf, SpecText, type SpecFieldProps } from './spec-fields.tsx'

/** Offers the models at hand, and takes any name, since a spec may be meant for another machine. */
export function SpecModel({ embeds = false, ...field }: SpecFieldProps & { embeds?: boolean }): ReactNode {
  const list = useId()
  const usable = useModels().data?.models.filter((model) => !model.cloud)
  const { value, fallback } = fieldOf<string>(field.form, field.at)
  const name = value ?? (field.empty ? undefined : fallback)
  const missing = name && usable?.every((model) => model.name !== name.replace(/:latest$/, ''))
  return (
    <div>
      <SpecText
        {...field}
        list={list}
        hint={
          missing && (
            <>
              Not installed. <Link href="/models">Get models</Link>
            </>
          )
        }
      />
      <datalist id={list}>
        {usable
          ?.filter((model) => model.embeds === embeds)
          .map((model) => (
            <option key={model.name + model.digest}>{model.name}</option>
          ))}
      </datalist>
    </div>
  )
}
