import { Plus, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useAction, useRoute, type OutputOf } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Checkbox, NumberField, Select, TextField } from '../../components/fields.tsx'
import { Failed, Loaded } from '../../components/states.tsx'
import { useModels, type MachineStatus } from './model-status.ts'

type ServerList = Omit<OutputOf<'models.servers'>, 'file'>

export function ServersCard({ statuses }: { statuses: MachineStatus['servers'] }): ReactNode {
  const query = useRoute('models.servers', {})
  const save = useAction('models.saveServers')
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
        {({ file: _file, ...list }) => (
          <>
            <Checkbox
              label="Use this machine’s Ollama"
              hint="If none is running, Persona Lab starts one on loopback with cloud models off, and stops it on leaving."
              checked={list.localOllama}
              onChange={(localOllama) => save.mutate({ ...list, localOllama })}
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
                    onClick={() =>
                      save.mutate({ ...list, servers: list.servers.filter((server) => server.url !== url) })
                    }
                  />
                </div>
              )
            })}
            <Failed error={save.error} />
            {adding && <AddServer list={list} onClose={() => setAdding(false)} />}
          </>
        )}
      </Loaded>
    </Card>
  )
}

function AddServer({ list, onClose }: { list: ServerList; onClose: () => void }): ReactNode {
  const save = useAction('models.saveServers')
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
      onSubmit={() => save.mutate({ ...list, servers: [...list.servers, added] }, { onSuccess: onClose })}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Add server
          </Button>
        </>
      }
    >
      <TextField label="Address" placeholder="http://127.0.0.1:8080" required value={url} onChange={setUrl} />
      <Select label="Kind" value={provider} options={kinds} onChange={setProvider} />
      <NumberField label="Requests at once" placeholder="Automatic" min={1} value={parallel} onChange={setParallel} />
      <TextField
        label="API key variable"
        placeholder="None"
        hint="The name of an environment variable. The key itself is never stored."
        value={key}
        onChange={setKey}
      />
      <Callout tone="warning">Every server listed here receives the text of your experiments.</Callout>
      <Failed error={save.error} />
    </Dialog>
  )
}
