import type { ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Card } from '../../components/Card.tsx'
import { DataCard } from './DataCard.tsx'
import { entriesOf } from './draft.ts'
import { MethodsCard } from './MethodsCard.tsx'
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
  // A value that was typed for other data stays in sight, where it can be mended.
  const showsWriting = live || ['personas', 'responses', 'contextTokens'].some((key) => key in form.draft)
  return (
    <>
      <DataCard form={form} />
      <MethodsCard form={form} />
      <Card
        title="Duels"
        description="Each round, a judge says which of two responses is nearer to what the user wants."
      >
        <div className="experiment-fields">
          <SpecNumber form={form} at="rounds" label="Rounds per query" />
          <SpecList form={form} at="seeds" label="Seeds" parse={numbersAmong} />
          <SpecSelect form={form} at="feedback.judge" label="Judged by" options={judges} />
          <SpecNumber form={form} at="feedback.flip" label="Chance of a flip" step={0.05} />
        </div>
        {modelJudges && form.draft.judging !== 'probabilities' && (
          <SpecCheckbox
            form={form}
            at="feedback.bothOrders"
            label="Ask in both orders"
            hint="Cancels the judge’s position bias, at twice the calls."
          />
        )}
      </Card>
      <Card title="Models" description={live ? undefined : 'A bank holds its responses, so it needs no generator.'}>
        <div className="experiment-fields experiment-fields-wide">
          {live && <SpecModel form={form} at="models.generator" label="Generator" />}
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
        {(modelJudges || valuesOf('models.evaluator').length > 0) && <SpecJudging form={form} />}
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
        </Card>
      )}
      <SweepCard form={form} live={live} />
    </>
  )
}
