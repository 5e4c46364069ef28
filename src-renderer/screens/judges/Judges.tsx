import { FilePlus, Play, Scale, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import type { Judging } from '../../../src-main/judges/judging.ts'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Checkbox, NumberField } from '../../components/fields.tsx'
import { Form, GroupError } from '../../components/Form.tsx'
import { JudgingField } from '../../components/JudgingField.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import { pickFile } from '../../host.ts'
import { useModels } from '../models/model-status.ts'
import { useRuns } from '../runs/run-list.ts'
import { RunRows } from '../runs/RunRows.tsx'

interface Settings {
  judges: string[]
  files: string[]
  judging: Judging
  items?: number
}

export function Judges(): ReactNode {
  const runs = useRuns().data?.filter(({ kind }) => kind === 'judges') ?? []
  return (
    <Page
      title="Judges"
      description="Which of your models can judge? Measure them on items whose right answers are known."
    >
      <JudgesForm />
      {runs.length > 0 && (
        <Card title="Earlier measurements" flush>
          <RunRows runs={runs} />
        </Card>
      )}
    </Page>
  )
}

function JudgesForm(): ReactNode {
  const draft = useDraft<Settings>('judges', { judges: [], files: [], judging: 'probabilities' })
  const { judges, files, judging, items } = draft.value
  const change = (changes: Partial<Settings>): void => draft.set({ ...draft.value, ...changes })
  const start = useAction('runs.start')
  const [, navigate] = useLocation()
  const models = useModels()

  async function addFile(): Promise<void> {
    const file = await pickFile({
      title: 'Choose a labelled file',
      extensions: ['json', 'jsonl', 'csv', 'tsv', 'xlsx', 'parquet'],
    })
    if (file) change({ files: [...new Set([...files, file])] })
  }
  function submit(): void {
    const spec = {
      kind: 'judges',
      name: `Judges: ${judges.join(', ')}`,
      judges,
      judging,
      items,
      data: files.map((file) => ({ file })),
    }
    start.mutate({ spec }, { onSuccess: ({ id }) => navigate(`/runs/${id}`) })
  }
  return (
    <Form className="stack" error={start.error} onSubmit={submit}>
      <Card title="Models">
        <Loaded query={models}>
          {(status) => {
            const usable = status.models.filter(({ embeds, cloud }) => !embeds && !cloud).map(({ name }) => name)
            if (usable.length === 0) {
              return (
                <Empty icon={Scale} title="No chat model is installed">
                  <Link href="/models">Get one</Link>, such as smollm3-3b.
                </Empty>
              )
            }
            return [...new Set([...usable, ...judges])].map((name) => (
              <Checkbox
                key={name}
                label={name}
                checked={judges.includes(name)}
                onChange={(checked) =>
                  change({ judges: checked ? [...judges, name] : judges.filter((other) => other !== name) })
                }
              />
            ))
          }}
        </Loaded>
        <GroupError path="judges" value={judges} />
        <JudgingField path="judging" value={judging} onChange={(way) => change({ judging: way })} />
      </Card>
      <Card
        title="Items"
        description={
          files.length === 0
            ? 'The 28 shipped pairs, in which one model-written reply plainly suits a person and one does not. Add a file to use your own.'
            : 'Rows of input, output_1, output_2 and label (1 or 2), or dialogues with ratings.'
        }
        actions={
          <Button icon={FilePlus} onClick={() => addFile().catch(reportFailure)}>
            Add a labelled file
          </Button>
        }
      >
        {files.map((file) => (
          <div key={file} className="row">
            <span className="truncate">{file}</span>
            <Button
              className="push"
              variant="ghost"
              icon={X}
              aria-label={`Remove ${file}`}
              onClick={() => change({ files: files.filter((other) => other !== file) })}
            />
          </div>
        ))}
        <GroupError path="data" value={files} />
        <NumberField
          label="Items of each file"
          path="items"
          placeholder="All"
          value={items}
          onChange={(count) => change({ items: count })}
        />
      </Card>
      <Failed error={start.error} />
      <div className="row">
        <Button type="submit" variant="primary" icon={Play} busy={start.isPending} disabled={judges.length === 0}>
          Measure
        </Button>
      </div>
    </Form>
  )
}
