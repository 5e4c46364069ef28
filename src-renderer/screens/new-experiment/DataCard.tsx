import { useMutation } from '@tanstack/react-query'
import { FileUp, FolderOpen, X } from 'lucide-react'
import { useState, type DragEvent, type ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import { call, queryClient, useRoute, type OutputOf } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Failed, Loaded } from '../../components/states.tsx'
import { isDesktop, pathOfDropped, pickFile } from '../../host.ts'
import { entriesOf, valueAt, type Draft } from './draft.ts'
import { SpecNumber, SpecText, type Form } from './spec-fields.tsx'

const dropInBrowser = new Error('A browser hides where a dropped file is. Use “Choose file” and type its path.')

export function DataCard({ form }: { form: Form }): ReactNode {
  const entries = entriesOf(form.draft.data, 'file')
  const setEntries = (data: Draft[]): void => form.onChange({ ...form.draft, data: data.length > 1 ? data : data[0] })
  const [dragging, setDragging] = useState(false)
  const add = useMutation({
    async mutationFn(paths: (string | null)[]) {
      if (paths.includes(null)) throw dropInBrowser
      return Promise.all(
        (paths as string[]).map(async (path) => {
          const inspection = await call('data.inspect', { path })
          queryClient.setQueryData(['data.inspect', { path }, undefined], inspection)
          return inspection.bank ? { bank: inspection.file } : { file: inspection.file }
        }),
      )
    },
    onSuccess: (added) => setEntries([...entries, ...added]),
  })
  async function choose(folder: boolean): Promise<void> {
    const path = await pickFile({ title: 'Choose data', folder })
    if (path) add.mutate([path])
  }
  function drop(event: DragEvent): void {
    event.preventDefault()
    setDragging(false)
    add.mutate([...event.dataTransfer.files].map(pathOfDropped))
  }
  return (
    <Card title="Data" description="Each user’s history, and the queries to answer.">
      {entries.map((entry, index) => (
        <DataEntry
          key={index}
          form={{
            draft: entry,
            defaults: valueAt(form.defaults, ['data', 0]),
            onChange: (changed) => setEntries(entries.with(index, changed)),
          }}
          onRemove={() => setEntries(entries.toSpliced(index, 1))}
        />
      ))}
      <div
        className="experiment-drop"
        data-dragging={dragging}
        data-compact={entries.length > 0}
        onDragOver={(event) => {
          event.preventDefault()
          setDragging(true)
        }}
        onDragLeave={() => setDragging(false)}
        onDrop={drop}
      >
        <p className="muted">
          {entries.length > 0
            ? 'Add another data set'
            : 'CSV or JSON Lines of user, input and output; a published data set; or a response bank.'}
          {isDesktop && entries.length === 0 && ' Drop it here.'}
        </p>
        <div className="row">
          <Button icon={FileUp} busy={add.isPending} onClick={() => choose(false)}>
            Choose file…
          </Button>
          {isDesktop && (
            <Button icon={FolderOpen} disabled={add.isPending} onClick={() => choose(true)}>
              Folder…
            </Button>
          )}
        </div>
      </div>
      <Failed error={add.error} />
    </Card>
  )
}

function DataEntry({ form, onRemove }: { form: Form; onRemove: () => void }): ReactNode {
  const path = String(form.draft.bank ?? form.draft.file ?? '')
  const inspection = useRoute('data.inspect', { path }, { freshFor: 30_000 })
  const name = path.split(/[\\/]/).findLast(Boolean)
  return (
    <div className="experiment-entry stack">
      <div className="experiment-entry-head">
        <strong className="truncate" title={path}>
          {name}
        </strong>
        {inspection.data && <Badge>{inspection.data.bank ? 'Recorded bank' : inspection.data.format}</Badge>}
        <Button className="push" variant="ghost" icon={X} aria-label={`Remove ${name}`} onClick={onRemove} />
      </div>
      <Loaded query={inspection} label="Reading…">
        {(found) => <Preview found={found} />}
      </Loaded>
      <div className="experiment-fields">
        <SpecNumber form={form} at="users" label="Users" empty="All" />
        <SpecNumber form={form} at="queries" label="Queries per user" empty="All" />
        <SpecText form={form} at="name" label="Name in reports" empty="Automatic" />
      </div>
    </div>
  )
}

function Preview({ found }: { found: OutputOf<'data.inspect'> }): ReactNode {
  const remarks = [
    ...found.reasons.map(({ reason, count }) => `${counted(count, 'row')} skipped: ${reason}`),
    ...found.notes,
  ]
  return (
    <>
      <p className="muted">
        {counted(found.users, 'user')}, {found.queries.toLocaleString('en')} {found.queries === 1 ? 'query' : 'queries'}
      </p>
      {remarks.length > 0 && <Callout tone={found.skipped > 0 ? 'warning' : 'neutral'}>{remarks.join('\n')}</Callout>}
      <table className="table experiment-preview small" aria-label="Preview">
        <thead>
          <tr>
            <th>User</th>
            <th>From the history</th>
            <th>First query</th>
          </tr>
        </thead>
        <tbody>
          {found.preview.map(({ id, history, queries }) => (
            <tr key={id}>
              {[id, history[0]?.output || history[0]?.input || 'No history', queries[0]].map((text, column) => (
                <td key={column} title={text}>
                  <div>{text}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  )
}
