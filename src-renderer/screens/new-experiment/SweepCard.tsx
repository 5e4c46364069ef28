import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { TextField } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { fieldOf, numbersAmong, SpecList, type Form } from './spec-fields.tsx'

/** A bank fixes its pool and its generator. */
const factors = [
  { key: 'rounds', label: 'Numbers of rounds', example: '3, 10', numeric: true },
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
  const [added, setAdded] = useState<string[]>([])
  const [typed, setTyped] = useState('')
  const hasSweep = form.draft.sweep !== undefined
  const others = [...new Set([...added, ...keysOf(form.draft.sweep)])].filter((key) =>
    factors.every((factor) => factor.key !== key),
  )
  /** A module, a file or a sentence has no place in a list of words, and a key with dots no field of its own. */
  const isEditable = (key: string): boolean => {
    const { value } = fieldOf(form, `sweep.${key}`)
    if (value === undefined) return !keysOf(form.draft.sweep).includes(key)
    return [value].flat().every((each) => typeof each !== 'object' && !/[\s,;]/.test(String(each)))
  }
  const fromFile = keysOf(form.draft.sweep).filter((key) => !isEditable(key))
  return (
    <Card>
      <details open={opened || hasSweep} onToggle={(event) => setOpened(event.currentTarget.open)}>
        <summary>Sweep: run every combination of several values</summary>
        <div className="experiment-fields experiment-fields-wide experiment-sweep">
          {factors
            .filter(({ key, liveOnly }) => live || !liveOnly || fieldOf(form, `sweep.${key}`).value !== undefined)
            .filter(({ key }) => isEditable(key))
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
          {others.filter(isEditable).map((key) => (
            <SpecList
              key={key}
              form={form}
              at={`sweep.${key}`}
              label={key}
              empty="Values, with commas between"
              parse={valuesAmong}
            />
          ))}
        </div>
        {fromFile.length > 0 && (
          <p className="muted experiment-sweep">The spec file also sweeps {fromFile.join(', ')}.</p>
        )}
        <div className="experiment-line experiment-sweep">
          <TextField
            label="Another key of the spec"
            placeholder="Such as methods.id-tap.temperature"
            value={typed}
            onChange={setTyped}
          />
          <Button
            icon={Plus}
            disabled={!typed.trim()}
            onClick={() => {
              setAdded([...added, typed.trim()])
              setTyped('')
            }}
          >
            Vary it
          </Button>
        </div>
      </details>
      <GroupError path="sweep" value={form.draft.sweep} />
    </Card>
  )
}

/** The dotted key of each list in a sweep. */
function keysOf(node: unknown): string[] {
  return Object.entries(node ?? {}).flatMap(([key, value]) =>
    typeof value === 'object' && !Array.isArray(value) ? keysOf(value).map((below) => `${key}.${below}`) : key,
  )
}

function valuesAmong(words: string[]): unknown[] {
  return numbersAmong(words).map((word) => (word === 'true' || word === 'false' ? word === 'true' : word))
}
