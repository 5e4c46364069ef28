import type { ReactNode } from 'react'
import type { Winner } from '../../../src-main/studies/personal/exports.ts'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { TextField } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { notify, reportFailure } from '../../components/notices.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Failed } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'

export function OllamaModels({
  vault,
  winner: { persona, models },
}: {
  vault: string | null
  winner: Winner
}): ReactNode {
  const name = useDraft('personal model name', 'my-style')
  const create = useAction('personal.createModel')
  const update = useAction('personal.updateModel')
  const remove = useAction('personal.removeModel')

  async function askToRemove(model: string): Promise<void> {
    const body = 'It is deleted from Ollama. Your data here, and the model that it was made from, stay.'
    if (!(await askToConfirm({ title: `Remove ${model}?`, body, action: 'Remove model', danger: true }))) return
    const { removed } = await remove.mutateAsync({ vault, name: model })
    notify(
      removed
        ? `Removed ${model} from Ollama.`
        : `Ollama no longer had ${model} as it was created, so nothing was deleted.`,
    )
  }

  return (
    <Form className="stack" error={create.error} onSubmit={() => create.mutate({ vault, persona, name: name.value })}>
      <div className="people-entry">
        <TextField label="Model name" path="name" value={name.value} onChange={name.set} />
        <Button type="submit" busy={create.isPending}>
          Create Ollama model
        </Button>
      </div>
      <Failed error={create.error} quiet />
      {models.map((model) => (
        <div key={model.name} className="row" role="group" aria-label={model.name}>
          <span>
            Ollama now has the model <code>{model.name}</code>,{' '}
            {model.current ? 'with this persona.' : 'with another persona or generator.'}
          </span>
          <span className="push" />
          {!model.current && (
            <Button busy={update.isPending} onClick={() => update.mutate({ vault, persona, name: model.name })}>
              Update
            </Button>
          )}
          <Button busy={remove.isPending} onClick={() => askToRemove(model.name).catch(reportFailure)}>
            Remove
          </Button>
        </div>
      ))}
      <Failed error={update.error} />
      <p className="muted">
        Ollama keeps its copy of the persona unencrypted, and erasing your data here does not remove it. Exported files
        are unencrypted too.
      </p>
    </Form>
  )
}
