import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import { counted } from '../../../src-main/figures/format.ts'
import { useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { NumberField, Select, TextField } from '../../components/fields.tsx'
import { Progress } from '../../components/Progress.tsx'
import { Failed, Loading } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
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
  // The draft outlasts a start too, since the same settings resume a generation that was stopped.
  const { value: request, set: setRequest } = useDraft<Request>('cohort', { profiles: 50, sessions: 10, seed: 1 })
  const change = (changes: Request): void => setRequest({ ...request, ...changes })
  const writers = status.data?.models.filter(({ embeds, cloud }) => !embeds && !cloud).map(({ name }) => name) ?? []
  const model =
    [request.model, status.data?.defaults.generator].find((name) => name && writers.includes(name)) ?? writers.at(0)
  return (
    <Dialog
      title="Generate a cohort"
      onClose={onClose}
      error={start.error}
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
      {model && (
        <Select
          label="Model"
          path="model"
          value={model}
          options={writers}
          onChange={(name) => change({ model: name })}
        />
      )}
      {status.data && !model && (
        <Callout tone="warning">
          {status.data.problem ?? 'No model can write yet. Get one on the Models screen.'}
        </Callout>
      )}
      <div className="profiles-numbers">
        <NumberField
          label="Profiles"
          path="profiles"
          placeholder="50"
          min={1}
          value={request.profiles}
          onChange={(profiles) => change({ profiles })}
        />
        <NumberField
          label="Sessions"
          path="sessions"
          placeholder="10"
          min={1}
          value={request.sessions}
          onChange={(sessions) => change({ sessions })}
        />
        <NumberField
          label="Seed"
          path="seed"
          placeholder="1"
          min={0}
          value={request.seed}
          onChange={(seed) => change({ seed })}
        />
      </div>
      <TextField
        label="Name"
        path="name"
        placeholder="The model and seed"
        value={request.name ?? ''}
        onChange={(name) => change({ name: name || undefined })}
      />
      <Failed error={start.error ?? status.error} quiet />
    </Dialog>
  )
}

export function GenerationStatus(): ReactNode {
  const { data } = useRoute('cohorts.generation', {}, { poll: (latest) => latest?.status === 'running' && 500 })
  const stop = useAction('cohorts.stop')
  const [, navigate] = useLocation()
  if (!data || data.status === 'idle') return null
  const end = (title: string, then?: () => void): ReactNode => (
    <Button
      busy={stop.isPending}
      onClick={() => {
        stop.mutate({ id: data.id })
        then?.()
      }}
    >
      {title}
    </Button>
  )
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
