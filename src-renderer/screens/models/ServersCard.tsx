import { Plus, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useAction, useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Checkbox, NumberField, Select, TextField } from '../../components/fields.tsx'
import { Failed, Loaded } from '../../components/states.tsx'
import { useModels, type MachineStatus } from './model-status.ts'

export function ServersCard({ statuses }: { statuses: MachineStatus['servers'] }): ReactNode {
  const query = useRoute('models.servers', {})
  const setLocal = useAction('models.useLocalOllama')
  const remove = useAction('models.removeServer')
  const providers = useModels().data?.providers
  const [adding, setAdding] = useState(false)
  return (
    <Card
      title="Servers"
      description="Servers that hold the same model share a run’s calls."
      actions={
        <Button icon={Plus} disabled={!query.data || !providers} onClick={() => setAdding(true)}>
          Add server…
        </Button>
      }
    >
      <Loaded query={query}>
        {(list) => (
          <>
            <Checkbox
              label="Use this machine’s Ollama"
              hint="If none is running, Persona Lab starts one on loopback with cloud models off, and stops it on leaving."
              checked={list.localOllama}
              onChange={(localOllama) => setLocal.mutate({ localOllama })}
            />
            {list.servers.map(({ url, provider }) => {
              const status = statuses.find(({ name }) => name === url)
              return (
                <div key={url} className="models-server">
                  <div>
                    <div className="row">
                      <strong>{url}</strong>
                      <span className="muted">
                        {providers?.find(({ name }) => name === provider)?.title ?? provider}
                      </span>
                      {status && (
                        <Badge tone={status.problem ? 'danger' : 'good'}>
                          {status.problem ? 'No answer' : 'Answers'}
                        </Badge>
                      )}
                      {status?.remote && <Badge tone="warning">Text leaves this machine</Badge>}
                    </div>
                    {status?.problem && <p className="muted small">{status.problem}</p>}
                  </div>
                  <Button
                    variant="ghost"
                    icon={Trash2}
                    aria-label={`Remove ${url}`}
                    onClick={() => remove.mutate({ url })}
                  />
                </div>
              )
            })}
            <Failed error={setLocal.error ?? remove.error} />
          </>
        )}
      </Loaded>
      {adding && <AddServer onClose={() => setAdding(false)} />}
    </Card>
  )
}

/** It keeps no draft, because a password or a key may be pasted here by mistake. */
function AddServer({ onClose }: { onClose: () => void }): ReactNode {
  const save = useAction('models.addServer')
  const kinds = (useModels().data?.providers ?? []).map(({ name, title }) => ({ value: name, label: title }))
  const [url, setUrl] = useState('')
  const [provider, setProvider] = useState('ollama')
  const [parallel, setParallel] = useState<number>()
  const [key, setKey] = useState('')
  const added = { url, provider, parallel, apiKeyVariable: key.trim() || undefined }
  return (
    <Dialog
      title="Add a server"
      onClose={onClose}
      error={save.error}
      onSubmit={() => save.mutate(added, { onSuccess: onClose })}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Add server
          </Button>
        </>
      }
    >
      <TextField
        label="Address"
        path="url"
        placeholder="http://127.0.0.1:8080"
        required
        value={url}
        onChange={setUrl}
      />
      <Select label="Kind" path="provider" value={provider} options={kinds} onChange={setProvider} />
      <NumberField
        label="Requests at once"
        path="parallel"
        placeholder="Automatic"
        min={1}
        value={parallel}
        onChange={setParallel}
      />
      <TextField
        label="API key variable"
        path="apiKeyVariable"
        placeholder="None"
        hint="The name of an environment variable. The key itself is never stored."
        value={key}
        onChange={setKey}
      />
      <Callout tone="warning">Every server listed here receives the text of your experiments.</Callout>
      <Failed error={save.error} quiet />
    </Dialog>
  )
}
