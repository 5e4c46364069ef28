import { useMutation } from '@tanstack/react-query'
import { FileUp, FolderOpen, X } from 'lucide-react'
import { useState, type DragEvent, type ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import { call, queryClient, RouteError, useRoute, type OutputOf } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { GroupError } from '../../components/Form.tsx'
import { Failed, Loaded } from '../../components/states.tsx'
import { isDesktop, pathOfDropped, pickFile } from '../../host.ts'
import { choicesOf, DataReading } from './DataReading.tsx'
import { entriesOf, valueAt, type Draft } from './draft.ts'
import { SpecNumber, SpecText, type Form } from './spec-fields.tsx'

const unusedShown = 8

const dropInBrowser = new Error('A browser hides where a dropped file is. Use “Choose file” and type its path.')

async function entryFor(path: string): Promise<Draft> {
  const decision = await call('data.decision', { path })
  queryClient.setQueryData(['data.decision', { path }, undefined], decision)
  return decision ? { file: path } : { bank: path }
}

export function DataCard({ form }: { form: Form }): ReactNode {
  const entries = entriesOf(form.draft.data, 'file')
  const setEntries = (data: Draft[]): void => form.onChange({ ...form.draft, data: data.length > 1 ? data : data[0] })
  const [dragging, setDragging] = useState(false)
  const add = useMutation({
    async mutationFn(paths: (string | null)[]) {
      if (paths.includes(null)) throw dropInBrowser
      return Promise.all((paths as string[]).map(entryFor))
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
            path: `data.${index}`,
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
            : 'A table of user, input and output (CSV, Excel, JSON or Parquet); chats; a published data set; or a response bank.'}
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
      <GroupError path="data" value={entries} />
      <Failed error={add.error} />
    </Card>
  )
}

function DataEntry({ form, onRemove }: { form: Form; onRemove: () => void }): ReactNode {
  const path = String(form.draft.bank ?? form.draft.file ?? '')
  const reading = { path, ...choicesOf(form.draft) }
  const inspection = useRoute('data.inspect', reading, { freshFor: 30_000 })
  const decision = useRoute('data.decision', reading, { freshFor: 30_000, keepPrevious: true })
  // Once a refusal has opened the controls they stay open, so that they do not vanish under the user's hand.
  const [choosing, setChoosing] = useState(false)
  if (inspection.isError && decision.isSuccess && !choosing) setChoosing(true)
  const replace = useMutation({
    async mutationFn() {
      const chosen = await pickFile({ title: 'Choose data' })
      return chosen ? entryFor(chosen) : undefined
    },
    onSuccess(entry) {
      const { file: _file, bank: _bank, ...settings } = form.draft
      // A bank is read in one way only.
      if (entry) form.onChange({ ...entry, ...settings, ...(entry.bank !== undefined && choicesOf({})) })
    },
  })
  // The spec is refused for the same choices, and the entry shows that.
  const hasBadChoice = inspection.error instanceof RouteError && inspection.error.fields.length > 0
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
      {!hasBadChoice && (
        <Loaded query={inspection} label="Reading…">
          {(found) => <Preview found={found} />}
        </Loaded>
      )}
      <GroupError path={form.path!} value={form.draft} />
      {decision.isError && !hasBadChoice && (
        <div className="row">
          <Button icon={FileUp} busy={replace.isPending} onClick={() => replace.mutate()}>
            Choose again…
          </Button>
        </div>
      )}
      <Failed error={replace.error} />
      {form.draft.bank === undefined && (
        <details open={choosing} onToggle={(event) => setChoosing(event.currentTarget.open)}>
          <summary>How the file is read</summary>
          <div className="experiment-spec">
            <DataReading form={form} decision={decision.data} />
          </div>
        </details>
      )}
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
    ...found.reasons.map(({ reason, count, first }) => `${counted(count, 'row')} skipped: ${reason} (first: ${first})`),
    ...found.notes,
  ]
  const taken = Object.entries(found.columns).map(([role, name]) => `${role} from “${name}”`)
  const unused = found.otherColumns.slice(0, unusedShown).map((name) => `“${name}”`)
  if (found.otherColumns.length > unusedShown) unused.push(`${found.otherColumns.length - unusedShown} more`)
  return (
    <>
      <p className="muted">
        {counted(found.users, 'user')}, {found.queries.toLocaleString('en')} {found.queries === 1 ? 'query' : 'queries'}
      </p>
      {!found.bank && (
        <p className="muted small">
          Read as {found.container}
          {taken.length > 0 && `: ${taken.join(', ')}`}.{unused.length > 0 && ` Not used: ${unused.join(', ')}.`}
        </p>
      )}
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
