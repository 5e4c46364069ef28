import type { ReactNode } from 'react'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { notify } from '../../components/notices.tsx'
import { Failed } from '../../components/states.tsx'
import { useEdit } from '../../drafts.ts'
import { DesignForm } from './DesignForm.tsx'
import type { Draft } from './draft.ts'
import type { Study } from './study.ts'

export function Revision({ study }: { study: Study }): ReactNode {
  const { id, name, version, frozen, revision } = study
  const edit = useEdit<Draft>(`study ${id}`, { ...study.versions.at(-1)!.design, name })
  const revise = useAction('studies.revise')

  function onSuccess(saved: { version: number }): void {
    edit.discard()
    if (!frozen || saved.version > version) return notify(`Saved as version ${saved.version}.`)
    const renamed = edit.value.name.trim() === name ? '' : 'The name is saved. '
    notify(`${renamed}No change was found in the design or its models, so this is still version ${version}.`, 'neutral')
  }

  return (
    <div className="people-narrow">
      <Callout>
        {frozen
          ? `Version ${version} is frozen, because someone has started it. Changes become version ${version + 1}, whose results are kept apart. So does the same design, once one of its models has been updated.`
          : 'This draft freezes when the first person consents. Changing it discards its rehearsals.'}
      </Callout>
      <DesignForm
        draft={edit}
        error={revise.error}
        onSubmit={(written) => revise.mutate({ study: id, revision, ...written }, { onSuccess })}
      >
        {edit.isOvertaken && (
          <Callout tone="warning">
            This study was saved in another window since you began. The form shows that design with your changes on top.
          </Callout>
        )}
        <Failed error={revise.error} />
        <div className="row">
          <Button type="submit" variant="primary" busy={revise.isPending}>
            {frozen ? `Save as version ${version + 1}` : 'Save'}
          </Button>
          {edit.isEdited && <Button onClick={edit.discard}>Discard changes</Button>}
        </div>
      </DesignForm>
    </div>
  )
}
