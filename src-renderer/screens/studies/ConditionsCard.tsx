import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useRoute, type OutputOf } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Checkbox, NumberField, Select } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { Menu } from '../../components/Menu.tsx'
import { Failed } from '../../components/states.tsx'
import type { Condition, Draft } from './draft.ts'

type Method = OutputOf<'methods.list'>[number]

const assignments = [
  { value: 'within', label: 'Within: all conditions' },
  { value: 'between', label: 'Between: one condition each' },
] as const

export function ConditionsCard({ draft, set }: { draft: Draft; set: (change: Partial<Draft>) => void }): ReactNode {
  const listed = useRoute('methods.list', {})
  const methods = listed.data?.filter(({ duels }) => duels) ?? []
  const { conditions } = draft
  const additions = methods.map(({ name }) => ({
    label: name,
    onSelect: () => set({ conditions: [...conditions, { name, options: {} }] }),
  }))
  return (
    <Card title="Conditions" actions={<Menu label="Add condition" icon={Plus} showLabel items={additions} />}>
      <Failed error={listed.error} />
      {conditions.map((condition, index) => (
        <ConditionRow
          key={`${index} ${condition.name}`}
          path={`design.conditions.${index}`}
          condition={condition}
          method={methods.find(({ name }) => name === condition.name)}
          onChange={(changed) => set({ conditions: conditions.with(index, changed) })}
          onRemove={() => set({ conditions: conditions.toSpliced(index, 1) })}
        />
      ))}
      <GroupError path="design.conditions" value={conditions} />
      <div className="people-fields">
        <Select
          label="Assignment"
          options={assignments}
          value={draft.assignment}
          onChange={(assignment) => set({ assignment })}
        />
        <NumberField
          label="Rounds per prompt"
          path="design.rounds"
          placeholder="4"
          value={draft.rounds}
          onChange={(rounds) => set({ rounds })}
        />
        <NumberField
          label="Seed"
          path="design.seed"
          placeholder="1"
          value={draft.seed}
          onChange={(seed) => set({ seed })}
        />
      </div>
    </Card>
  )
}

interface RowProps {
  path: string
  condition: Condition
  method: Method | undefined
  onChange: (condition: Condition) => void
  onRemove: () => void
}

function ConditionRow({ path, condition: { name, label, options }, method, onChange, onRemove }: RowProps): ReactNode {
  const fields = Object.entries(method?.options.properties ?? {}).map(([key, schema]) => {
    const { type, default: usual, enum: values } = schema as { type?: string; default?: unknown; enum?: string[] }
    const field = {
      label: key,
      path: `${path}.${key}`,
      onChange: (value: unknown) => onChange({ name, options: { ...options, [key]: value } }),
    }
    if (values) return <Select key={key} {...field} options={values} value={String(options[key] ?? usual)} />
    if (type === 'boolean') {
      // A switch that has no default is off when it is left out.
      const change = (on: boolean): void => field.onChange(usual === undefined && !on ? undefined : on)
      return <Checkbox key={key} {...field} checked={Boolean(options[key] ?? usual)} onChange={change} />
    }
    return (
      <NumberField
        key={key}
        {...field}
        step="any"
        placeholder={String(usual ?? 'Automatic')}
        value={options[key] as number | undefined}
      />
    )
  })
  return (
    <div className="studies-condition" role="group" aria-label={name}>
      <div className="stack">
        <p>
          <strong>{label ?? name}</strong>
          <br />
          <span className="muted small">{method?.summary}</span>
        </p>
        {fields.length > 0 && (
          <details>
            <summary className="small">Options</summary>
            <div className="row studies-options">{fields}</div>
          </details>
        )}
      </div>
      <Button variant="ghost" icon={X} aria-label={`Remove ${name}`} onClick={onRemove} />
    </div>
  )
}
