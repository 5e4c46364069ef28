import { useMutation } from '@tanstack/react-query'
import { Ruler } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { call, queryClient } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Failed } from '../../components/states.tsx'
import { navigate } from '../../frame/hash-location.ts'
import { valueAt, type Draft } from '../new-experiment/draft.ts'
import { MetricFields } from '../new-experiment/MetricFields.tsx'
import { SpecJudging } from '../new-experiment/spec-fields.tsx'
import { SpecModel } from '../new-experiment/SpecModel.tsx'
import type { ListedRun } from '../runs/run-list.ts'
import '../new-experiment/experiment.css'

/** Shown only on a finished run of duels. */
export function ScoreAgain({ run }: { run: ListedRun }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    run.kind === 'duels' &&
    run.status === 'finished' && (
      <>
        <Button icon={Ruler} onClick={() => setOpen(true)}>
          Score again…
        </Button>
        {isOpen && <Choices run={run} onClose={() => setOpen(false)} />}
      </>
    )
  )
}

function Choices({ run, onClose }: { run: ListedRun; onClose: () => void }): ReactNode {
  const [draft, setDraft] = useState<Draft>({})
  const form = { draft, defaults: run.spec, onChange: setDraft }
  const evaluator = valueAt(draft, ['models', 'evaluator']) as string | undefined
  const start = useMutation({
    async mutationFn() {
      const wanted = { metrics: draft.metrics as unknown[], evaluator, judging: evaluator && (draft.judging as string) }
      return call('runs.start', { spec: await call('specs.rescoring', { run: run.id, ...wanted }) })
    },
    async onSuccess({ id }) {
      await queryClient.invalidateQueries({ queryKey: ['runs.list'] })
      onClose()
      navigate(`/runs/${id}`)
    },
  })
  const submit = (
    <Button type="submit" variant="primary" busy={start.isPending} disabled={!draft.metrics && !evaluator}>
      Score again
    </Button>
  )
  return (
    <Dialog title="Score again" wide error={start.error} onSubmit={start.mutate} onClose={onClose} actions={submit}>
      <p className="muted">This makes a new run with the same duels and responses. Nothing is generated.</p>
      <MetricFields form={form} />
      <div className="experiment-fields experiment-fields-wide">
        <SpecModel form={form} at="models.evaluator" label="Evaluator, for win rates" empty="As in this run" />
      </div>
      {evaluator && <SpecJudging form={form} />}
      <Failed error={start.error} />
    </Dialog>
  )
}
