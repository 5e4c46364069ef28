import type { ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { DataCard } from './DataCard.tsx'
import { entriesOf, type Draft } from './draft.ts'
import { MethodsCard } from './MethodsCard.tsx'
import { MetricFields } from './MetricFields.tsx'
import { ChooseModule, ModuleEntry } from './ModuleEntry.tsx'
import { PersonaFile } from './PersonaFile.tsx'
import { PromptsCard } from './PromptsCard.tsx'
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
import { SweepCard } from './SweepCard.tsx'
import { ThinkingFields } from './ThinkingFields.tsx'

const constructions = [
  { value: 'rephrase', label: 'Rephrasing' },
  { value: 'keywords', label: 'Keywords' },
]

export function DuelsForm({ form }: { form: Form }): ReactNode {
  const judges = (useRoute('duelJudges.list', {}).data ?? []).map(({ name, title }) => ({
    value: name,
    label: title[0].toUpperCase() + title.slice(1),
  }))
  const data = entriesOf(form.draft.data, 'file')
  const live = data.length === 0 || data.some((entry) => entry.bank === undefined)
  const valuesOf = (key: string): unknown[] => [key, `sweep.${key}`].flatMap((at) => fieldOf(form, at).value ?? [])
  const modelJudges = valuesOf('feedback.judge').includes('model')
  const evaluates = valuesOf('models.evaluator').length > 0
  const judge = fieldOf<string | Draft>(form, 'feedback.judge')
  const ownJudge = typeof judge.value === 'object' ? judge.value : undefined
  const generates = live || entriesOf(form.draft.methods, 'name').some((entry) => 'module' in entry)
  const writes = form.draft.judging !== 'probabilities'
  // A value that was typed for other data stays in sight, where it can be mended.
  const showsWriting = live || ['personas', 'responses', 'contextTokens'].some((key) => key in form.draft)
  return (
    <>
      {form.draft.rescore !== undefined && (
        <Callout tone="warning">
          This spec scores run {String(form.draft.rescore)} again, so only its metrics and evaluator may change.{' '}
          <Button onClick={() => fieldOf(form, 'rescore').set(undefined)}>Play new duels instead</Button>
        </Callout>
      )}
      <DataCard form={form} />
      <MethodsCard form={form} />
      <Card
        title="Duels"
        description="Each round, a judge says which of two responses is nearer to what the user wants."
        actions={
          <ChooseModule kind="judge" onChoose={judge.set}>
            Use your own judge…
          </ChooseModule>
        }
      >
        <div className="experiment-fields">
          <SpecNumber form={form} at="rounds" label="Rounds per query" />
          <SpecList form={form} at="seeds" label="Seeds" parse={numbersAmong} />
          {!ownJudge && <SpecSelect form={form} at="feedback.judge" label="Judged by" options={judges} />}
          <SpecNumber form={form} at="feedback.flip" label="Chance of a flip" step={0.05} />
        </div>
        {ownJudge && (
          <ModuleEntry
            kind="judge"
            form={{ draft: ownJudge, path: judge.path, defaults: {}, onChange: judge.set }}
            onRemove={() => judge.set(undefined)}
          />
        )}
        {modelJudges && writes && (
          <SpecCheckbox
            form={form}
            at="feedback.bothOrders"
            label="Ask in both orders"
            hint="Cancels the judge’s position bias, at twice the calls."
          />
        )}
      </Card>
      <Card title="Metrics" description="Every answer is scored on ROUGE and chrF, and methods are ranked by ROUGE-L.">
        <MetricFields form={form} />
      </Card>
      <Card title="Models" description={live ? undefined : 'A bank holds its responses, so it needs no generator.'}>
        <div className="experiment-fields experiment-fields-wide">
          {generates && (
            <SpecModel
              form={form}
              at="models.generator"
              label="Generator"
              empty={live ? undefined : 'Only if your method asks'}
            />
          )}
          <SpecModel
            form={form}
            at="models.embedder"
            label="Embedder"
            embeds
            empty={live ? undefined : 'The bank’s embeddings'}
          />
          {modelJudges && <SpecModel form={form} at="models.judge" label="Judge" />}
          <SpecModel form={form} at="models.evaluator" label="Evaluator, for win rates" empty="None" />
        </div>
        {(modelJudges || evaluates) && <SpecJudging form={form} />}
        <ThinkingFields
          form={form}
          roles={{
            generator: live && 'Generator',
            judge: modelJudges && writes && 'Judge',
            evaluator: evaluates && writes && 'Evaluator',
          }}
        />
      </Card>
      {showsWriting && (
        <Card title="Personas and responses">
          <div className="experiment-fields">
            <SpecNumber form={form} at="personas.count" label="Personas per user" />
            <SpecSelect form={form} at="personas.construction" label="Built by" options={constructions} />
            <SpecNumber form={form} at="personas.tokens" label="Persona tokens" />
            <SpecNumber form={form} at="responses.tokens" label="Response tokens" empty="Suits the data" />
            <SpecNumber form={form} at="responses.temperature" label="Temperature" step={0.1} />
            <SpecNumber form={form} at="contextTokens" label="Context tokens" />
          </div>
          <PersonaFile form={form} />
        </Card>
      )}
      <PromptsCard form={form} folders={live ? ['responses', 'personas', 'judge'] : ['judge']} />
      <SweepCard form={form} live={live} />
    </>
  )
}
