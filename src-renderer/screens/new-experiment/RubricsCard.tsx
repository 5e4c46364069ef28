import { Plus, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Select } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { entriesOf, withValue, type Draft } from './draft.ts'
import { fieldOf, SpecText, type Form } from './spec-fields.tsx'

const parts = {
  question: 'Question',
  poor: 'A 1 means',
  fair: 'A 3 means',
  excellent: 'A 5 means',
  notApplicable: 'It does not apply if',
}

/** A LikeBench spec's `rubrics` and `metrics`. */
export function RubricsCard({ form }: { form: Form }): ReactNode {
  const [opened, setOpened] = useState(false)
  const shipped = useRoute('likebench.rubrics', {}).data ?? []
  const rubrics = fieldOf<Record<string, Draft>>(form, 'rubrics').value ?? {}
  const extras = entriesOf(form.draft.metrics, 'name')
  const setExtras = (changed: Draft[]): void => fieldOf(form, 'metrics').set(changed.length > 0 ? changed : undefined)
  const setRubric = (metric: string, rubric?: Draft): void =>
    form.onChange(withValue(form.draft, ['rubrics', metric], rubric) as Draft)
  const reworded = shipped.filter(({ id }) => id in rubrics)
  return (
    <Card>
      <details
        open={opened || reworded.length + extras.length > 0}
        onToggle={(event) => setOpened(event.currentTarget.open)}
      >
        <summary>Metrics: reword a rubric, or add your own</summary>
        <div className="stack experiment-spec">
          {reworded.map(({ id, name, rubric }) => (
            <Rubric
              key={id}
              title={name}
              note="An empty field keeps the shipped wording."
              form={{
                draft: rubrics[id],
                path: `rubrics.${id}`,
                defaults: rubric,
                onChange: (changed) => setRubric(id, changed),
              }}
              onRemove={() => setRubric(id)}
            />
          ))}
          {extras.map((extra, index) => {
            const entry: Form = {
              draft: extra,
              path: `metrics.${index}`,
              defaults: { name: 'Such as honesty', notApplicable: 'It always applies' },
              onChange: (changed) => setExtras(extras.with(index, changed)),
            }
            return (
              <Rubric
                key={index}
                title={`Your metric ${index + 1}`}
                note="It is no part of likability."
                form={entry}
                onRemove={() => setExtras(extras.toSpliced(index, 1))}
              >
                <div className="experiment-fields experiment-fields-wide">
                  <SpecText form={entry} at="name" label="Key in exports" />
                  <SpecText form={entry} at="title" label="Title" empty="The key" />
                </div>
              </Rubric>
            )
          })}
          <GroupError path="metrics" value={extras} />
          <div className="experiment-line">
            <Select
              label="Reword a rubric"
              value=""
              options={[
                { value: '', label: 'Choose…' },
                ...shipped.filter(({ id }) => !(id in rubrics)).map(({ id, name }) => ({ value: id, label: name })),
              ]}
              onChange={(metric) => setRubric(metric, {})}
            />
            <Button icon={Plus} onClick={() => setExtras([...extras, {}])}>
              Add a metric
            </Button>
          </div>
        </div>
      </details>
    </Card>
  )
}

interface RubricProps {
  title: string
  note: string
  form: Form
  onRemove: () => void
  children?: ReactNode
}

function Rubric({ title, note, form, onRemove, children }: RubricProps): ReactNode {
  return (
    <div className="experiment-entry stack" role="group" aria-label={title}>
      <div className="experiment-entry-head">
        <strong>{title}</strong>
        <span className="muted small">{note}</span>
        <Button className="push" variant="ghost" icon={X} aria-label={`Remove ${title}`} onClick={onRemove} />
      </div>
      {children}
      {Object.entries(parts).map(([part, label]) => (
        <SpecText key={part} form={form} at={part} label={label} />
      ))}
    </div>
  )
}
