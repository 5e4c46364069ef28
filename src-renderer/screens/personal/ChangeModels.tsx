import type { ReactNode } from 'react'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Failed } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import { ModelField } from '../people/ModelField.tsx'
import type { OpenVault } from './open-vault.ts'

export function ChangeModels({ workspace, onClose }: { workspace: OpenVault; onClose: () => void }): ReactNode {
  const { vault, model: generator, embedder } = workspace
  // Only what is typed here is sent, so that a change made in another window stays.
  const changes = useDraft<{ generator?: string; embedder?: string }>(`personal models ${vault}`, {})
  const change = useAction('personal.changeModels')
  const field = (role: 'generator' | 'embedder') => ({
    role,
    path: `models.${role}`,
    present: { generator, embedder }[role],
    value: changes.value[role],
    onChange: (name: string | undefined) => changes.set({ ...changes.value, [role]: name }),
  })
  function close(): void {
    changes.discard()
    onClose()
  }
  return (
    <Dialog
      title="Change the models"
      error={change.error}
      onClose={close}
      onSubmit={() => change.mutate({ vault, models: changes.value }, { onSuccess: close })}
      actions={
        <Button type="submit" variant="primary" busy={change.isPending}>
          Change models
        </Button>
      }
    >
      <p className="muted">
        Your personas, replies and choices stay. A new embedder goes through your earlier requests again, which may take
        a while.
      </p>
      <ModelField label="Generator" {...field('generator')} />
      <ModelField label="Embedder" {...field('embedder')} />
      <Failed error={change.error} quiet />
    </Dialog>
  )
}
