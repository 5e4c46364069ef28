import { useMutation } from '@tanstack/react-query'
import { FileCode, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button } from '../../components/Button.tsx'
import { TextField } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { Failed } from '../../components/states.tsx'
import { pickFile } from '../../host.ts'
import type { Draft } from './draft.ts'
import { SpecNumber, SpecText, type Form } from './spec-fields.tsx'

interface ChooseProps {
  /** "method", "metric", "judge" or "assistant". */
  kind: string
  children: ReactNode
  onChoose: (entry: { module: string }) => void
}

/** A button that asks for a module's file. */
export function ChooseModule({ kind, children, onChoose }: ChooseProps): ReactNode {
  const choose = useMutation({
    mutationFn: () =>
      pickFile({ title: `Choose your ${kind}. It will run with your rights.`, extensions: ['js', 'mjs', 'ts'] }),
    onSuccess: (module) => module && onChoose({ module }),
  })
  return (
    <>
      <Button icon={FileCode} busy={choose.isPending} onClick={() => choose.mutate()}>
        {children}
      </Button>
      <Failed error={choose.error} />
    </>
  )
}

/** One `{ module, label, timeoutSeconds, …options }` of a spec. The form's draft is that entry, and has a `path`. */
export function ModuleEntry({ kind, form, onRemove }: { kind: string; form: Form; onRemove: () => void }): ReactNode {
  const { module, label, timeoutSeconds, options, ...flat } = form.draft
  const name = String(module).split(/[\\/]/).at(-1)
  const own = JSON.parse(JSON.stringify({ module, label, timeoutSeconds })) as Draft
  return (
    <div className="experiment-entry stack" role="group" aria-label={`Your ${kind} ${name}`}>
      <div className="experiment-entry-head">
        <strong className="truncate" title={String(module)}>
          {name}
        </strong>
        <span className="muted small">Your own {kind}. It runs with your rights.</span>
        <Button className="push" variant="ghost" icon={X} aria-label={`Remove ${name}`} onClick={onRemove} />
      </div>
      <div className="experiment-fields experiment-fields-wide">
        <SpecText form={form} at="label" label="Label" empty="The module’s name" />
        <Options value={{ ...(options as Draft), ...flat }} onChange={(next) => form.onChange({ ...own, ...next })} />
        <SpecNumber form={form} at="timeoutSeconds" label="Seconds for one call" empty="Default" />
      </div>
      <GroupError path={form.path!} value={form.draft} />
      {!/^([\\/~]|\w:)/.test(String(module)) && (
        <div className="row">
          <ChooseModule kind={kind} onChoose={(chosen) => form.onChange({ ...form.draft, ...chosen })}>
            Choose again…
          </ChooseModule>
        </div>
      )}
    </div>
  )
}

/** Keeps the text as typed until it reads as options. */
function Options({ value, onChange }: { value: Draft; onChange: (options: Draft) => void }): ReactNode {
  const [typed, setTyped] = useState<string>()
  const written = Object.keys(value).length > 0 ? JSON.stringify(value) : ''
  const isBad = typed !== undefined && !optionsIn(typed)
  return (
    <TextField
      label="Options"
      placeholder='Such as { "patience": 3 }'
      value={typed ?? written}
      error={isBad ? 'Write a JSON object. Until then, the last valid options hold.' : undefined}
      onBlur={() => isBad || setTyped(undefined)}
      onChange={(text) => {
        setTyped(text)
        const options = optionsIn(text)
        if (options) onChange(options)
      }}
    />
  )
}

function optionsIn(text: string): Draft | undefined {
  try {
    return /^\s*(\{|$)/.test(text) ? (JSON.parse(text.trim() || '{}') as Draft) : undefined
  } catch {
    return undefined
  }
}
