import { useState, type ReactNode } from 'react'
import { useLocation } from 'wouter'
import { counted } from '../../../src-main/figures/format.ts'
import { useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { NumberField, Select, TextField } from '../../components/fields.tsx'
import { Progress } from '../../components/Progress.tsx'
import { Failed, Loading } from '../../components/states.tsx'
import { cohortHref } from './place.ts'

interface Request {
  model?: string
  name?: string
  profiles?: number
  sessions?: number
  seed?: number
}

export function GenerationDialog({ onClose }: { onClose: () => void }): ReactNode {
  const status = useRoute('models.status', {})
  const start = useAction('cohorts.generate')
  const [request, setRequest] = useState<Request>({ profiles: 50, sessions: 10, seed: 1 })
  const change = (changes: Request): void => setRequest({ ...request, ...changes })
  const writers = status.data?.models.filter(({ embeds, cloud }) => !embeds && !cloud).map(({ name }) => name) ?? []
  const model = request.model ?? writers.find((name) => name === status.data?.defaults.generator) ?? writers.at(0)
  return (
    <Dialog
      title="Generate a cohort"
      onClose={onClose}
      onSubmit={() => start.mutate({ ...request, model }, { onSuccess: onClose })}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!model} busy={start.isPending}>
            Generate
          </Button>
        </>
      }
    >
      <p className="muted">
        The seed decides traits, style, interests and demographics. The model writes each life story and its priors. The
        same settings again resume where it stopped.
      </p>
      {status.isPending && <Loading label="Looking for models…" />}
      {model && <Select label="Model" value={model} options={writers} onChange={(name) => change({ model: name })} />}
      {status.data && !model && (
        <Callout tone="warning">
          {status.data.problem ?? 'No model can write yet. Get one on the Models screen.'}
        </Callout>
      )}
      <div className="profiles-numbers">
        <NumberField
          label="Profiles"
          required
          min={1}
          value={request.profiles}
          onChange={(profiles) => change({ profiles })}
        />
        <NumberField
          label="Sessions"
          required
          min={1}
          value={request.sessions}
          onChange={(sessions) => change({ sessions })}
        />
        <NumberField label="Seed" required min={0} value={request.seed} onChange={(seed) => change({ seed })} />
      </div>
      <TextField
        label="Name"
        placeholder="The model and seed"
        value={request.name ?? ''}
        onChange={(name) => change({ name: name || undefined })}
      />
      <Failed error={start.error ?? status.error} />
    </Dialog>
  )
}

export function GenerationStatus(): ReactNode {
  const { data } = useRoute('cohorts.generation', {}, { poll: (latest) => latest?.status === 'running' && 500 })
  const stop = useAction('cohorts.stop')
  const [, navigate] = useLocation()
  const end = (title: string, then?: () => void): ReactNode => (
    <Button
      busy={stop.isPending}
      onClick={() => {
        stop.mutate({})
        then?.()
      }}
    >
      {title}
    </Button>
  )
  if (!data || data.status === 'idle') return null
  if (data.status === 'running') {
    return (
      <Callout action={end('Stop')}>
        <Progress {...data.progress} />
      </Callout>
    )
  }
  if (data.status === 'failed') {
    return (
      <Callout tone="danger" action={end('Dismiss')}>
        {data.error}
      </Callout>
    )
  }
  const { name, profiles, failures } = data.result
  return (
    <Callout tone={failures.length > 0 ? 'warning' : 'good'} action={end('Open', () => navigate(cohortHref(name)))}>
      Wrote {counted(profiles, 'profile')} as "{name}".
      {failures.length > 0 &&
        ` The model could not write ${failures.map(({ profile }) => profile).join(', ')}. A larger one may.`}
    </Callout>
  )
}
