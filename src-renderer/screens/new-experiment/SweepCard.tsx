import { useState, type ReactNode } from 'react'
import { Card } from '../../components/Card.tsx'
import { GroupError } from '../../components/Form.tsx'
import { fieldOf, numbersAmong, SpecList, type Form } from './spec-fields.tsx'

/** A bank fixes its pool and its generator. */
const factors = [
  { key: 'feedback.flip', label: 'Chances of a flip', example: '0, 0.15', numeric: true },
  { key: 'feedback.judge', label: 'Kinds of judge', example: 'rouge, model' },
  { key: 'personas.count', label: 'Pool sizes', example: '100, 400', numeric: true, liveOnly: true },
  { key: 'personas.construction', label: 'Constructions', example: 'rephrase, keywords', liveOnly: true },
  { key: 'models.generator', label: 'Generators', liveOnly: true },
  { key: 'models.embedder', label: 'Embedders' },
  { key: 'models.judge', label: 'Judge models' },
  { key: 'models.evaluator', label: 'Evaluators' },
]

export function SweepCard({ form, live }: { form: Form; live: boolean }): ReactNode {
  const [opened, setOpened] = useState(false)
  const hasSweep = form.draft.sweep !== undefined
  return (
    <Card>
      <details open={opened || hasSweep} onToggle={(event) => setOpened(event.currentTarget.open)}>
        <summary>Sweep: run every combination of several values</summary>
        <div className="experiment-fields experiment-fields-wide experiment-sweep">
          {factors
            .filter(({ key, liveOnly }) => live || !liveOnly || fieldOf(form, `sweep.${key}`).value !== undefined)
            .map(({ key, label, example, numeric }) => (
              <SpecList
                key={key}
                form={form}
                at={`sweep.${key}`}
                label={label}
                empty={example ? `Such as ${example}` : 'Names, with commas between'}
                parse={numeric ? numbersAmong : (words) => words}
              />
            ))}
        </div>
      </details>
      <GroupError path="sweep" value={form.draft.sweep} />
    </Card>
  )
}
