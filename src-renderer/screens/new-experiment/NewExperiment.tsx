import './experiment.css'
import { FolderOpen, RotateCcw, Save } from 'lucide-react'
import type { ReactNode } from 'react'
import { stringify } from 'yaml'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Segmented } from '../../components/fields.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { Loaded } from '../../components/states.tsx'
import { blankDrafts, chooseKind, editDraft, useDraft } from './draft-store.ts'
import { DuelsForm } from './DuelsForm.tsx'
import { LikeBenchForm } from './LikeBenchForm.tsx'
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

export function NewExperiment(): ReactNode {
  const { kind, draft } = useDraft()
  const defaults = useRoute('specs.defaults', {})
  return (
    <Page
      title="New experiment"
      actions={
        <>
          <Button variant="ghost" icon={RotateCcw} onClick={() => editDraft(blankDrafts[kind])}>
            Clear
          </Button>
          <Button icon={FolderOpen} onClick={() => openSpec().catch(reportFailure)}>
            Open spec…
          </Button>
          <Button icon={Save} onClick={() => saveSpec(draft).catch(reportFailure)}>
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
            <div className="experiment" key={kind}>
              <div className="stack">
                {kind === 'duels' ? <DuelsForm form={form} /> : <LikeBenchForm form={form} />}
                <Card>
                  <details>
                    <summary>The whole spec, with any keys that this form does not show</summary>
                    <pre className="prose experiment-spec">{stringify(draft)}</pre>
                  </details>
                </Card>
              </div>
              <PlanCard draft={draft}>
                <SpecText form={form} at="name" label="Name" empty="Automatic" />
              </PlanCard>
            </div>
          )
        }}
      </Loaded>
    </Page>
  )
}
