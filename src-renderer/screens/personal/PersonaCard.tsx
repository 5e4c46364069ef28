import { Download } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { call, useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { TextField } from '../../components/fields.tsx'
import { Menu } from '../../components/Menu.tsx'
import { Failed } from '../../components/states.tsx'
import { saveFile } from '../../host.ts'

const exports = [
  {
    label: 'System prompt',
    onSelect: async () => saveFile('system-prompt.txt', (await call('personal.export', {})).system),
  },
  { label: 'Modelfile', onSelect: async () => saveFile('Modelfile', (await call('personal.export', {})).modelfile) },
]

export function PersonaCard({ persona, model }: { persona: string; model: string }): ReactNode {
  const [name, setName] = useState('my-style')
  const create = useAction('personal.createModel')
  return (
    <Card
      title="The winning persona"
      description={`What ${model} was told about you for the latest request on which you chose. An export holds this alone, without any writing of yours or keywords drawn from it, so its replies may differ.`}
      actions={<Menu label="Export" icon={Download} showLabel items={exports} />}
    >
      <p className="people-bubble prose">{persona}</p>
      <div className="row people-toolbar">
        <TextField label="Model name" value={name} onChange={setName} />
        <Button busy={create.isPending} onClick={() => create.mutate({ name })}>
          Create Ollama model
        </Button>
      </div>
      <Failed error={create.error} />
      {create.isSuccess && (
        <Callout tone="good">
          Created. Ollama now has the model <code>{create.variables.name}</code>.
        </Callout>
      )}
      <Callout tone="warning">
        Ollama keeps its copy of the persona unencrypted, and erasing your data here does not remove it. Exported files
        are unencrypted too.
      </Callout>
    </Card>
  )
}
