import { Check, Download } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import { queryClient, useAction, useRoute, type OutputOf } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { TextField } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { Progress } from '../../components/Progress.tsx'
import { Failed } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import type { MachineStatus } from './model-status.ts'

type Job = OutputOf<'models.jobs'>[number]

const isPending = ({ status }: Job): boolean => status === 'queued' || status === 'running'

export function SetupCard({ status }: { status: MachineStatus }): ReactNode {
  const setUp = useAction('models.setup')
  const jobs = useRoute('models.jobs', {}, { poll: (all) => (all?.some(isPending) ? 500 : false) }).data ?? []
  const endedCount = jobs.filter((job) => !isPending(job)).length
  useEffect(() => {
    if (endedCount > 0) void queryClient.invalidateQueries({ queryKey: ['models.status'] })
  }, [endedCount])

  const sets = [
    {
      title: 'Default models',
      tiny: false,
      roles: status.defaults,
      use: 'For research. Several gigabytes, and best on a GPU.',
    },
    { title: 'Tiny models', tiny: true, roles: status.tiny, use: 'Quick on any processor, and too weak for research.' },
  ]
  return (
    <Card title="Set up" description="Either set also gets Ollama and the native back end, where they are missing.">
      {jobs
        .filter((job, index) => isPending(job) || index === 0)
        .toReversed()
        .map((job) => (
          <JobState key={job.id} job={job} />
        ))}
      <Failed error={setUp.error} />
      {sets.map(({ title, tiny, roles, use }) => (
        <div key={title} className="models-offer">
          <div>
            <strong>{title}</strong>{' '}
            <span className="muted">{[...new Set([roles.generator, roles.judge, roles.embedder])].join(', ')}</span>
            <p className="muted small">{use}</p>
            {roles.missing.length > 0 && <p className="muted small">Not installed: {roles.missing.join(', ')}.</p>}
          </div>
          {roles.missing.length === 0 && status.backend.backend === 'tensorflow' ? (
            <Badge tone="good">
              <Check /> Installed
            </Badge>
          ) : (
            <Button icon={Download} aria-label={`Get ${title.toLowerCase()}`} onClick={() => setUp.mutate({ tiny })}>
              {roles.missing.length === 0 ? 'Get the back end' : 'Get'}
            </Button>
          )}
        </div>
      ))}
      <div className="models-offer">
        <div>
          <strong>Another model</strong>
          <p className="muted small">A name in Ollama’s library, or a Hugging Face repository.</p>
        </div>
        <AnotherModel />
      </div>
    </Card>
  )
}

function AnotherModel(): ReactNode {
  const get = useAction('models.setup')
  const draft = useDraft('model name', '')
  const name = draft.value.trim()
  return (
    <Form onSubmit={() => get.mutate({ models: [name], backend: false }, { onSuccess: draft.discard })}>
      <TextField
        label="Model name"
        hideLabel
        placeholder="Model name"
        error={get.variables?.models?.[0] === name ? get.error?.message : undefined}
        value={draft.value}
        onChange={draft.set}
      />
      <Button type="submit" icon={Download} aria-label="Get this model" disabled={!name}>
        Get
      </Button>
    </Form>
  )
}

function JobState({ job }: { job: Job }): ReactNode {
  const cancel = useAction('models.cancel')
  const names = job.models.join(', ')
  if (job.status === 'failed') return <Callout tone="danger">{job.error}</Callout>
  if (job.status === 'cancelled') return <Callout>Stopped getting {names}. What has been downloaded is kept.</Callout>
  if (job.status === 'finished') return <Callout tone="good">Ready: {names}.</Callout>
  return (
    <div className="models-offer">
      <Progress {...(job.progress ?? { stage: `Waiting to get ${names}`, done: 0, total: 0 })} />
      <Button onClick={() => cancel.mutate({ id: job.id })}>Stop</Button>
    </div>
  )
}
