import { X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Select, TextArea } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { fieldOf, type Form } from './spec-fields.tsx'

/** A spec's `prompts`. It offers the shipped templates of these folders, each starting from the shipped text. */
export function PromptsCard({ form, folders }: { form: Form; folders: string[] }): ReactNode {
  const [opened, setOpened] = useState(false)
  const shipped = useRoute('prompts.list', {}).data ?? {}
  const own = Object.entries(fieldOf<Record<string, string | { file: string }>>(form, 'prompts').value ?? {})
  const set = (name: string, text?: string): void => fieldOf(form, `prompts.${name}`).set(text)
  const offered = Object.keys(shipped).filter(
    (name) => folders.includes(name.split('/')[0]) && own.every(([taken]) => taken !== name),
  )
  return (
    <Card>
      <details open={opened || own.length > 0} onToggle={(event) => setOpened(event.currentTarget.open)}>
        <summary>Prompts: use your own wording</summary>
        <div className="stack experiment-spec">
          {own.map(([name, given]) => (
            <div key={name} className="experiment-entry stack">
              <div className="experiment-entry-head">
                <strong>{name}</strong>
                <Button
                  className="push"
                  variant="ghost"
                  icon={X}
                  aria-label={`Remove ${name}`}
                  onClick={() => set(name)}
                />
              </div>
              {typeof given === 'string' ? (
                <TextArea
                  label={`Text of ${name}`}
                  hideLabel
                  rows={8}
                  path={`prompts.${name}`}
                  hint={`Slots: ${[...new Set(shipped[name]?.match(/\{\{\w+\}\}/g))].join(', ') || 'none'}`}
                  value={given}
                  onChange={(text) => set(name, text)}
                />
              ) : (
                <>
                  <p className="muted truncate">From {given.file}</p>
                  <GroupError path={`prompts.${name}`} value={given} />
                </>
              )}
            </div>
          ))}
          <div className="experiment-fields experiment-fields-wide">
            <Select
              label="Replace a prompt"
              value=""
              options={[{ value: '', label: 'Choose…' }, ...offered]}
              onChange={(name) => set(name, shipped[name])}
            />
          </div>
        </div>
      </details>
    </Card>
  )
}
