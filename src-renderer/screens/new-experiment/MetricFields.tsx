import type { ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Checkbox } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import type { Draft } from './draft.ts'
import { ChooseModule, ModuleEntry } from './ModuleEntry.tsx'
import { fieldOf, type Form } from './spec-fields.tsx'

/** A duels spec's `metrics`. */
export function MetricFields({ form }: { form: Form }): ReactNode {
  const { value: chosen = [], set: setField } = fieldOf<(string | Draft)[]>(form, 'metrics')
  const set = (entries: (string | Draft)[]): void => setField(entries.length > 0 ? entries : undefined)
  return (
    <>
      {useRoute('metrics.list', {}).data?.map(({ name, explanation }) => (
        <Checkbox
          key={name}
          label={`Compare methods on ${name}`}
          hint={explanation}
          checked={chosen.includes(name)}
          onChange={(on) => set(on ? [...chosen, name] : chosen.filter((entry) => entry !== name))}
        />
      ))}
      {chosen.map(
        (entry, index) =>
          typeof entry !== 'string' && (
            <ModuleEntry
              key={index}
              kind="metric"
              form={{
                draft: entry,
                path: `metrics.${index}`,
                defaults: {},
                onChange: (next) => set(chosen.with(index, next)),
              }}
              onRemove={() => set(chosen.toSpliced(index, 1))}
            />
          ),
      )}
      <div className="row">
        <ChooseModule kind="metric" onChoose={(entry) => set([...chosen, entry])}>
          Add your own metric…
        </ChooseModule>
      </div>
      <GroupError path="metrics" value={chosen} />
    </>
  )
}
