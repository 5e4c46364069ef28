import { useMutation } from '@tanstack/react-query'
import { FileUp, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../components/Button.tsx'
import { GroupError } from '../../components/Form.tsx'
import { Failed } from '../../components/states.tsx'
import { pickFile } from '../../host.ts'
import { fieldOf, type Form } from './spec-fields.tsx'

export function PersonaFile({ form }: { form: Form }): ReactNode {
  const { path, value, set } = fieldOf<string>(form, 'personas.file')
  const choose = useMutation({
    mutationFn: () => pickFile({ title: 'Choose personas', extensions: ['txt', 'md', 'json', 'jsonl'] }),
    onSuccess: (file) => file && set(file),
  })
  return (
    <>
      <div className="row">
        <Button icon={FileUp} busy={choose.isPending} onClick={() => choose.mutate()}>
          Use your own personas…
        </Button>
        <span className="muted truncate" title={value}>
          {value?.split(/[\\/]/).at(-1) ?? 'Otherwise the generator writes them from each user’s history.'}
        </span>
        {value && <Button variant="ghost" icon={X} aria-label="Remove the personas" onClick={() => set(undefined)} />}
      </div>
      <GroupError path={path} value={value} />
      <Failed error={choose.error} />
    </>
  )
}
