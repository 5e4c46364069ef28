import { ChevronsUpDown, Plug, Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Checkbox, Select } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { Failed } from '../../components/states.tsx'
import { entriesOf, valueAt, type Draft } from './draft.ts'
import { ChooseModule, ModuleEntry } from './ModuleEntry.tsx'
import { SpecModel } from './SpecModel.tsx'
import { fieldOf, SpecNumber, SpecText, type Form } from './spec-fields.tsx'

const modes = [
  { value: 'plain', label: 'Plain' },
  { value: 'dynamic-profile', label: 'Dynamic profile' },
  { value: 'retrieval', label: 'Retrieval memory' },
  { value: 'duels', label: 'Persona duels' },
  { value: 'informed', label: 'Informed (ceiling)' },
  { value: 'contrary', label: 'Contrary (floor)' },
]
const controls: Record<string, string> = {
  informed: 'A control that is told each profile’s tastes. It marks the ceiling, and is not ranked.',
  contrary: 'A control that is told to go against each profile’s tastes. It marks the floor, and is not ranked.',
}
const histories = [
  { value: 'all', label: 'All sessions' },
  { value: 'session', label: 'This session' },
  { value: 'none', label: 'None' },
]

interface EntryProps {
  form: Form
}

const isEndpoint = (assistant: Draft): boolean => 'endpoint' in assistant || assistant.mode === 'endpoint'

export function AssistantsCard({ form }: { form: Form }): ReactNode {
  const assistants = entriesOf(form.draft.assistants, 'model')
  const set = (changed: Draft[]): void => form.onChange({ ...form.draft, assistants: changed })
  const builtIn = assistants.filter((assistant) => !isEndpoint(assistant) && !assistant.module)
  const lacking = Object.keys(controls).filter((control) => !assistants.some(({ mode }) => mode === control))
  // Controls differ from the first assistant in what they are told, and in nothing else.
  const { model, system } = builtIn[0] ?? {}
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
          <Button icon={Plus} onClick={() => set([...assistants, { model: builtIn.at(-1)?.model }])}>
            Add assistant
          </Button>
        </>
      }
    >
      {assistants.map((assistant, index) => {
        const entry: Form = {
          draft: assistant,
          path: `assistants.${index}`,
          defaults: valueAt(form.defaults, ['assistants', 0]),
          onChange: (changed) => set(assistants.with(index, changed)),
        }
        const remove = (): void => set(assistants.toSpliced(index, 1))
        if (assistant.module) return <ModuleEntry key={index} kind="assistant" form={entry} onRemove={remove} />
        const name = `Assistant ${index + 1}`
        return (
          <div key={index} className="experiment-entry stack" role="group" aria-label={name}>
            <div className="experiment-entry-head">
              <strong>{name}</strong>
              {isEndpoint(assistant) && <span className="muted small">Your own, behind an OpenAI-compatible API.</span>}
              <Button
                className="push"
                variant="ghost"
                icon={X}
                aria-label={`Remove assistant ${index + 1}`}
                onClick={remove}
              />
            </div>
            {isEndpoint(assistant) ? <EndpointFields form={entry} /> : <BuiltInFields form={entry} />}
            <GroupError path={entry.path!} value={assistant} />
          </div>
        )
      })}
      <GroupError path="assistants" value={assistants} />
      <div className="row">
        <Button icon={Plug} onClick={() => set([...assistants, { mode: 'endpoint' }])}>
          Add an endpoint
        </Button>
        <ChooseModule kind="assistant" onChoose={(chosen) => set([...assistants, chosen])}>
          Add a module…
        </ChooseModule>
      </div>
    </Card>
  )
}

function BuiltInFields({ form }: EntryProps): ReactNode {
  const duelMethods = useRoute('methods.list', {}).data?.filter((method) => method.duels) ?? []
  const { model, label, system, mode = 'plain' } = form.draft
  const [method] = entriesOf(form.draft.method ?? valueAt(form.defaults, ['method', 'name']), 'name')
  return (
    <>
      <div className="experiment-fields">
        <SpecModel form={form} at="model" label="Model" empty="Choose a model" />
        <Select
          label="Personalised by"
          value={String(mode)}
          options={modes}
          onChange={(next) => form.onChange({ model, label, system, mode: next })}
        />
        <SpecText form={form} at="label" label="Label" empty="Automatic" />
        {mode === 'plain' && <History form={form} options={histories} />}
        {mode === 'retrieval' && (
          <>
            <History form={form} options={histories.slice(1)} />
            <SpecNumber form={form} at="memories" label="Messages retrieved" empty="5" />
          </>
        )}
        {mode === 'duels' && (
          <>
            <Select
              label="Method"
              value={String(method?.name)}
              options={duelMethods.map(({ name }) => name)}
              onChange={fieldOf<string>(form, 'method').set}
            />
            <SpecNumber form={form} at="duelsPerSession" label="Duels per session" />
            {method?.name === 'scout' && <Budget form={form} method={method} />}
            <SpecNumber form={form} at="personas.count" label="Personas" />
          </>
        )}
      </div>
      {controls[String(mode)] && <p className="muted small">{controls[String(mode)]}</p>}
    </>
  )
}

function EndpointFields({ form: given }: EntryProps): ReactNode {
  // With its mode, the entry stays an endpoint while its address is empty.
  const form: Form = { ...given, onChange: (changed) => given.onChange({ ...changed, mode: 'endpoint' }) }
  return (
    <>
      <SpecText form={form} at="endpoint" label="Address" empty="http://127.0.0.1:8000/v1" />
      <div className="experiment-fields">
        <SpecText form={form} at="model" label="Model" empty="Its name there" />
        <History form={form} options={histories} />
        <SpecText form={form} at="apiKeyVariable" label="Variable with its key" empty="No key" />
        <SpecText form={form} at="label" label="Label" empty="Automatic" />
      </div>
      <OtherMachine address={String(form.draft.endpoint)} />
    </>
  )
}

/** The first option is the default. */
function History({ form, options }: EntryProps & { options: typeof histories }): ReactNode {
  const { path, value = options[0].value, set } = fieldOf<string>(form, 'history')
  return <Select label="History sent" path={path} value={value} options={options} onChange={set} />
}

function OtherMachine({ address }: { address: string }): ReactNode {
  const status = useRoute('models.endpointHost', { address }, { keepPrevious: true }).data
  const allow = useAction('models.allowEndpoint')
  return (
    status && (
      <>
        <Checkbox
          label={`Allow text to go to ${status.host}`}
          hint="It is another machine, and gets the simulated users’ messages. This setting belongs to the lab."
          checked={status.isListed}
          onChange={(allowed) => allow.mutate({ url: address, allowed })}
        />
        <Failed error={allow.error} />
      </>
    )
  )
}

/** The method may be written as a name alone, or with its options nested. */
function Budget({ form, method: { options, ...method } }: { form: Form; method: Draft }): ReactNode {
  const { path, set } = fieldOf<Draft>(form, 'method')
  const own = { draft: { ...(options as Draft | undefined), ...method }, path, defaults: {}, onChange: set }
  return <SpecNumber form={own} at="budget" label="Duels in all" empty="No limit" />
}
