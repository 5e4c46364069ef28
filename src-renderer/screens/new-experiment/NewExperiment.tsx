import './experiment.css'
import { useMutation } from '@tanstack/react-query'
import { FolderOpen, RotateCcw, Save, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { stringify } from 'yaml'
import { useAction, useRoute, type OutputOf } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Segmented } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { notify, reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { Loaded } from '../../components/states.tsx'
import { navigate } from '../../frame/hash-location.ts'
import { blankDrafts, chooseKind, editDraft, replaceDraft, useSpecDraft } from './draft-store.ts'
import { DuelsForm } from './DuelsForm.tsx'
import { LikeBenchForm } from './LikeBenchForm.tsx'
import { usePlanning } from './planning.ts'
import { PlanCard } from './PlanCard.tsx'
import { SpecText } from './spec-fields.tsx'
import { openSpec, saveSpec } from './spec-files.ts'

const kinds = [
  { value: 'duels', label: 'Persona duels' },
  { value: 'likebench', label: 'LikeBench' },
] as const

const questions = {
  duels: 'Which method finds the persona that suits each user, in a few duels?',
  likebench: 'Which assistant do simulated users come to like, over many conversations?',
}

function opened(run: OutputOf<'runs.start'>): void {
  if (run.status === 'finished') notify('This spec has been run before. Here is its result.', 'neutral')
  navigate(`/runs/${run.id}`)
}

export function NewExperiment(): ReactNode {
  const { kind, draft, previous } = useSpecDraft()
  const planning = usePlanning(draft)
  const start = useAction('runs.start')
  const save = useMutation({ mutationFn: saveSpec })
  const refusal =
    (start.variables?.spec === draft ? start.error : null) ?? (save.variables === draft ? save.error : null)
  const defaults = useRoute('specs.defaults', {})
  return (
    <Page
      title="New experiment"
      actions={
        <>
          {previous && (
            <Button variant="ghost" icon={Undo2} onClick={() => replaceDraft(previous)}>
              Previous draft
            </Button>
          )}
          <Button variant="ghost" icon={RotateCcw} onClick={() => replaceDraft(blankDrafts[kind])}>
            Clear
          </Button>
          <Button icon={FolderOpen} onClick={() => openSpec().catch(reportFailure)}>
            Open spec…
          </Button>
          <Button icon={Save} disabled={planning.lack !== null} onClick={() => save.mutate(draft)}>
            Save spec…
          </Button>
        </>
      }
    >
      <div className="row">
        <Segmented label="Kind of experiment" value={kind} options={kinds} onChange={chooseKind} />
        <span className="muted">{questions[kind]}</span>
      </div>
      <Loaded query={defaults}>
        {(byKind) => {
          const form = { draft, defaults: byKind[kind], onChange: editDraft }
          return (
            <Form
              className="experiment"
              key={kind}
              error={refusal ?? planning.error}
              onSubmit={() => start.mutate({ spec: draft }, { onSuccess: opened })}
            >
              <div className="stack">
                {kind === 'duels' ? <DuelsForm form={form} /> : <LikeBenchForm form={form} />}
                <Card>
                  <details>
                    <summary>The whole spec, with any keys that this form does not show</summary>
                    <pre className="prose experiment-spec">{stringify(draft)}</pre>
                  </details>
                </Card>
              </div>
              <PlanCard planning={planning} refusal={refusal} isStarting={start.isPending}>
                <SpecText form={form} at="name" label="Name" empty="Automatic" />
              </PlanCard>
            </Form>
          )
        }}
      </Loaded>
    </Page>
  )
}
