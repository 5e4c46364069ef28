import { Plus, X } from 'lucide-react'
import { type ReactNode } from 'react'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Checkbox, NumberField, Select, TextArea, TextField } from '../../components/fields.tsx'
import { Form, GroupError } from '../../components/Form.tsx'
import { JudgingField } from '../../components/JudgingField.tsx'
import { ModelField } from '../people/ModelField.tsx'
import { ConditionsCard } from './ConditionsCard.tsx'
import type { Draft } from './draft.ts'

interface FormProps {
  draft: { value: Draft; set(draft: Draft): void }
  error: unknown
  onSubmit: (written: { name: string; design: Omit<Draft, 'name'> }) => void
  /** The form's end, with its submit button. */
  children: ReactNode
}

interface CardProps {
  draft: Draft
  set: (change: Partial<Draft>) => void
}

const kinds = [
  { value: 'scale', label: 'Agreement, 1 to 5' },
  { value: 'text', label: 'Free text' },
] as const
const sources = [
  { value: 'shipped', label: 'The shipped pool' },
  { value: 'writing', label: "Each person's writing" },
] as const

export function DesignForm({
  draft: { value: draft, set: setDraft },
  error,
  onSubmit,
  children,
}: FormProps): ReactNode {
  const set = (change: Partial<Draft>): void => setDraft({ ...draft, ...change })
  const { name, ...design } = draft
  const lines = (list: 'prompts' | 'testPrompts') => ({
    path: `design.${list}`,
    rows: 5,
    value: draft[list].join('\n'),
    onChange: (text: string) => set({ [list]: text.split('\n') }),
  })
  return (
    <Form className="people-narrow" error={error} onSubmit={() => onSubmit({ name, design })}>
      <TextField label="Name" path="name" required value={name} onChange={(typed) => set({ name: typed })} />
      <ConditionsCard draft={draft} set={set} />
      <Card
        title="Prompts"
        description="One a line. Where each person meets all conditions, each list is shared equally among them."
      >
        <TextArea label="For adapting" {...lines('prompts')} />
        <TextArea
          label="Held out for the blind test"
          hint="Each shows the adapted reply beside the naive one."
          {...lines('testPrompts')}
        />
      </Card>
      <Card title="Before the first pair">
        <TextArea
          label="Consent text"
          path="design.consent"
          required
          rows={6}
          placeholder="The text that your ethics board approved"
          value={draft.consent}
          onChange={(consent) => set({ consent })}
        />
        <TextField
          label="Question that asks for their writing"
          path="design.writingQuestion"
          hint="Optional. What they write guides every reply, the naive one too."
          value={draft.writingQuestion}
          onChange={(writingQuestion) => set({ writingQuestion })}
        />
      </Card>
      <QuestionsCard draft={draft} set={set} />
      <RepliesCard draft={draft} set={set} />
      {children}
    </Form>
  )
}

function QuestionsCard({ draft: { questions }, set }: CardProps): ReactNode {
  const add = (
    <Button icon={Plus} onClick={() => set({ questions: [...questions, { kind: 'scale', text: '' }] })}>
      Add question
    </Button>
  )
  return (
    <Card title="Closing questions" actions={add}>
      {questions.length === 0 && <p className="muted">None.</p>}
      <GroupError path="design.questions" value={questions} />
      {questions.map((question, index) => {
        const change = (part: Partial<typeof question>): void =>
          set({ questions: questions.with(index, { ...question, ...part }) })
        return (
          <div key={index} className="studies-question">
            <TextField
              label={`Question ${index + 1}`}
              path={`design.questions.${index}`}
              hideLabel
              required
              value={question.text}
              onChange={(text) => change({ text })}
            />
            <Select
              label={`Kind of question ${index + 1}`}
              hideLabel
              options={kinds}
              value={question.kind}
              onChange={(kind) => change({ kind })}
            />
            <Button
              variant="ghost"
              icon={X}
              aria-label={`Remove question ${index + 1}`}
              onClick={() => set({ questions: questions.toSpliced(index, 1) })}
            />
          </div>
        )
      })}
    </Card>
  )
}

function RepliesCard({ draft, set }: CardProps): ReactNode {
  const { models, personas } = draft
  const model = (role: keyof Draft['models']) => ({
    role,
    path: `design.models.${role}`,
    value: models[role],
    onChange: (name: string | undefined) => set({ models: { ...models, [role]: name } }),
  })
  return (
    <Card title="Models and personas">
      <div className="people-fields">
        <ModelField label="Generator" {...model('generator')} />
        <ModelField label="Embedder" {...model('embedder')} />
        <ModelField label="Model judge" {...model('judge')} />
        <Select
          label="Personas from"
          options={sources}
          value={personas.source ?? 'shipped'}
          onChange={(source) => set({ personas: { ...personas, source } })}
        />
        <NumberField
          label="Number of personas"
          path="design.personas.count"
          placeholder="40"
          hint={personas.source === 'writing' && 'The participant waits while each is written.'}
          value={personas.count}
          onChange={(count) => set({ personas: { ...personas, count } })}
        />
        <NumberField
          label="Longest reply (tokens)"
          path="design.replyTokens"
          placeholder="256"
          value={draft.replyTokens}
          onChange={(replyTokens) => set({ replyTokens })}
        />
        <NumberField
          label="Temperature"
          path="design.temperature"
          placeholder="0.7"
          step="any"
          value={draft.temperature}
          onChange={(temperature) => set({ temperature })}
        />
      </div>
      <JudgingField path="design.judging" value={draft.judging ?? 'text'} onChange={(judging) => set({ judging })} />
      <Checkbox
        label="Prepare the next pair while the participant reads"
        checked={draft.lookAhead}
        onChange={(lookAhead) => set({ lookAhead })}
      />
    </Card>
  )
}
