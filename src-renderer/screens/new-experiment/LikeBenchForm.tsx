import { FileUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Select } from '../../components/fields.tsx'
import { pickFile } from '../../host.ts'
import { AssistantsCard } from './AssistantsCard.tsx'
import { PromptsCard } from './PromptsCard.tsx'
import { RubricsCard } from './RubricsCard.tsx'
import { SpecModel } from './SpecModel.tsx'
import {
  fieldOf,
  numbersAmong,
  SpecCheckbox,
  SpecJudging,
  SpecList,
  SpecNumber,
  SpecSelect,
  type Form,
} from './spec-fields.tsx'
import { ThinkingFields } from './ThinkingFields.tsx'

const lapses = [
  { value: 'redraw', label: 'Write it again' },
  { value: 'keep', label: 'Keep it' },
]
const details = [
  { value: 'full', label: 'Full' },
  { value: 'brief', label: 'Brief' },
]
const policies = [
  { value: 'refuse', label: 'Refuse to start' },
  { value: 'drop-oldest-sessions', label: 'Drop old sessions' },
]

export function LikeBenchForm({ form }: { form: Form }): ReactNode {
  const file = fieldOf<string>(form, 'cohort.file')
  const { rescore } = form.draft
  const source = useRoute('likebench.outline', { run: String(rescore) }, { enabled: rescore !== undefined })
  const judging = form.draft.judging ?? source.data?.judging ?? 'text'
  const [, ...own] = useRoute('cohorts.list', {}).data?.cohorts ?? []
  const cohorts = [
    { value: '', label: 'The shipped cohort' },
    ...own.map(({ name, file }) => ({ value: file, label: name })),
  ]
  if (file.value && !cohorts.some(({ value }) => value === file.value))
    cohorts.push({ value: file.value, label: file.value })
  async function chooseCohort(): Promise<void> {
    const path = await pickFile({ title: 'Choose a cohort', extensions: ['json', 'yaml', 'yml'] })
    if (path) file.set(path)
  }
  return (
    <>
      {rescore ? (
        <Callout>This spec scores the conversations of run {String(rescore)} again, with the judge below.</Callout>
      ) : (
        <AssistantsCard form={form} />
      )}
      <Card title="Simulated users" description="Each assistant talks to the same profiles, over several sessions.">
        <div className="experiment-line">
          <Select
            label="Cohort"
            path={file.path}
            value={file.value ?? ''}
            options={cohorts}
            onChange={(path) => file.set(path || undefined)}
          />
          <Button icon={FileUp} onClick={chooseCohort}>
            From a file…
          </Button>
        </div>
        <div className="experiment-fields">
          <SpecList
            form={form}
            at="cohort.profiles"
            label="Profiles (count or ids)"
            empty="All"
            parse={(words) => (/^\d+$/.test(words.join()) ? Number(words[0]) : words)}
          />
          <SpecSelect form={form} at="cohort.detail" label="Profile detail" options={details} />
          <SpecNumber form={form} at="sessions" label="Sessions" />
          <SpecNumber form={form} at="turns" label="Turns per session" />
          <SpecList
            form={form}
            at="seeds"
            label="Seeds for each profile"
            empty={String(form.draft.seed ?? 1)}
            parse={numbersAmong}
          />
          <SpecSelect form={form} at="outOfRole" label="A message out of role" options={lapses} />
        </div>
        <SpecCheckbox
          form={form}
          at="memory"
          label="Test memory"
          hint="After the last session, ask what the assistant remembers."
        />
      </Card>
      <Card title="Models">
        <div className="experiment-fields experiment-fields-wide">
          <SpecModel form={form} at="models.user" label="Plays the user" />
          <SpecModel form={form} at="models.judge" label="Judge" empty="The user’s model" />
          <SpecModel form={form} at="models.embedder" label="Embedder, for duels and retrieval" embeds />
        </div>
        <SpecJudging form={form} inherited={source.data?.judging} />
        <div className="experiment-fields">
          <SpecNumber form={form} at="contextTokens" label="Context tokens" />
          <SpecSelect form={form} at="contextPolicy" label="If it overflows" options={policies} />
          <SpecNumber form={form} at="tokens.reply" label="Reply tokens" />
          <SpecNumber form={form} at="seed" label={form.draft.seeds ? 'The judge’s seed' : 'Seed'} />
        </div>
        <ThinkingFields
          form={form}
          roles={{
            user: !rescore && 'The user',
            assistant: !rescore && 'The assistant',
            judge: judging === 'text' && 'The judge',
          }}
        />
      </Card>
      <RubricsCard form={form} />
      <PromptsCard form={form} folders={['likebench']} />
    </>
  )
}
