import { ChevronsUpDown, FileUp, Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Select } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { pickFile } from '../../host.ts'
import { entriesOf, valueAt, type Draft } from './draft.ts'
import { SpecModel } from './SpecModel.tsx'
import {
  fieldOf,
  SpecCheckbox,
  SpecJudging,
  SpecList,
  SpecNumber,
  SpecSelect,
  SpecText,
  type Form,
} from './spec-fields.tsx'

const modes = [
  { value: 'plain', label: 'Plain' },
  { value: 'dynamic-profile', label: 'Dynamic profile' },
  { value: 'duels', label: 'Persona duels' },
  { value: 'informed', label: 'Informed (ceiling)' },
  { value: 'contrary', label: 'Contrary (floor)' },
]
const controls: Record<string, string> = {
  informed: 'A control that is told each profile’s tastes. It marks the ceiling, and is not ranked.',
  contrary: 'A control that is told to go against each profile’s tastes. It marks the floor, and is not ranked.',
}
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
          <SpecModel form={form} at="models.embedder" label="Embedder, for duels" embeds />
        </div>
        <SpecJudging form={form} inherited={source.data?.judging} />
        <div className="experiment-fields">
          <SpecNumber form={form} at="contextTokens" label="Context tokens" />
          <SpecSelect form={form} at="contextPolicy" label="If it overflows" options={policies} />
          <SpecNumber form={form} at="tokens.reply" label="Reply tokens" />
          <SpecNumber form={form} at="seed" label="Seed" />
        </div>
      </Card>
    </>
  )
}

function AssistantsCard({ form }: { form: Form }): ReactNode {
  const assistants = entriesOf(form.draft.assistants, 'model')
  const set = (changed: Draft[]): void => form.onChange({ ...form.draft, assistants: changed })
  const lacking = Object.keys(controls).filter((control) => !assistants.some(({ mode }) => mode === control))
  // Controls differ from the first assistant in what they are told, and in nothing else.
  const { model, system } = assistants[0] ?? {}
  return (
    <Card
      title="Assistants"
      actions={
        <>
          <Button
            icon={ChevronsUpDown}
            disabled={lacking.length === 0}
            onClick={() => set([...assistants, ...lacking.map((mode) => ({ model, system, mode }))])}
          >
            Add ceiling and floor
          </Button>
          <Button icon={Plus} onClick={() => set([...assistants, { model: assistants.at(-1)?.model }])}>
            Add assistant
          </Button>
        </>
      }
    >
      {assistants.map((assistant, index) => (
        <Assistant
          key={index}
          number={index + 1}
          form={{
            draft: assistant,
            path: `assistants.${index}`,
            defaults: valueAt(form.defaults, ['assistants', 0]),
            onChange: (changed) => set(assistants.with(index, changed)),
          }}
          onRemove={() => set(assistants.toSpliced(index, 1))}
        />
      ))}
      <GroupError path="assistants" value={assistants} />
    </Card>
  )
}

function Assistant({ form, number, onRemove }: { form: Form; number: number; onRemove: () => void }): ReactNode {
  const duelMethods = useRoute('methods.list', {}).data?.filter((method) => method.duels) ?? []
  const mode = String(form.draft.mode ?? 'plain')
  const { method: chosen, duelsPerSession: _duels, personas: _personas, ...common } = form.draft
  const [method] = entriesOf(chosen ?? valueAt(form.defaults, ['method', 'name']), 'name')
  return (
    <div className="experiment-entry stack" role="group" aria-label={`Assistant ${number}`}>
      <div className="experiment-entry-head">
        <strong>Assistant {number}</strong>
        <Button
          className="push"
          variant="ghost"
          icon={X}
          aria-label={`Remove assistant ${number}`}
          onClick={onRemove}
        />
      </div>
      <div className="experiment-fields">
        <SpecModel form={form} at="model" label="Model" empty="Choose a model" />
        <Select
          label="Personalised by"
          value={mode}
          options={modes}
          onChange={(next) => form.onChange({ ...common, mode: next })}
        />
        <SpecText form={form} at="label" label="Label" empty="Automatic" />
        {mode === 'duels' && (
          <>
            <Select
              label="Method"
              value={String(method?.name)}
              options={duelMethods.map(({ name }) => name)}
              onChange={fieldOf<string>(form, 'method').set}
            />
            <SpecNumber form={form} at="duelsPerSession" label="Duels per session" />
            <SpecNumber form={form} at="personas.count" label="Personas" />
          </>
        )}
      </div>
      {controls[mode] && <p className="muted small">{controls[mode]}</p>}
      <GroupError path={form.path!} value={form.draft} />
    </div>
  )
}
