import { useState, type ReactNode } from 'react'
import { call, useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { TextArea } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { Scale } from '../people/Scale.tsx'
import { useVaultDraft } from '../people/vault-draft.ts'
import type { View } from './participant-view.ts'
import { Trouble } from './Trouble.tsx'

const agreement = ['Strongly disagree', 'Disagree', 'Neither', 'Agree', 'Strongly agree'].map((label, index) => ({
  label,
  value: index + 1,
}))
const anonymity = 'Please leave out names and anything else that could identify you.'

export function Sheet({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="participant-sheet card">
      <h1>{title}</h1>
      {children}
    </div>
  )
}

export function Consent({ code, text }: { code: string; text: string }): ReactNode {
  const consent = useAction('participant.consent')
  const [declined, setDeclined] = useState(false)
  if (declined) {
    return (
      <Sheet title="Thank you for your time">
        <p>Nothing about you was stored.</p>
        <div className="row">
          <Button onClick={() => setDeclined(false)}>Read it again</Button>
        </div>
      </Sheet>
    )
  }
  return (
    <Sheet title="Before you start">
      <p className="prose">{text}</p>
      <p className="muted">
        Nothing about you is stored unless you agree. You can withdraw at any time, which erases your data.
      </p>
      <Trouble error={consent.error} />
      <div className="row">
        <Button variant="primary" busy={consent.isPending} onClick={() => consent.mutate({ code, text })}>
          I agree to take part
        </Button>
        <Button onClick={() => setDeclined(true)}>I do not agree</Button>
      </div>
    </Sheet>
  )
}

export function Writing({ code, question, draft }: Extract<View, { stage: 'writing' }>): ReactNode {
  const write = useAction('participant.write')
  const text = useVaultDraft(draft, (writing) => call('participant.saveDraft', { code, writing }))
  return (
    <Sheet title="In your own words">
      <Form error={write.error} onSubmit={() => write.mutate({ code, text: text.value })}>
        <TextArea
          label={question}
          path="text"
          hint={text.warning ?? `You may leave this empty. ${anonymity}`}
          rows={9}
          autoFocus
          value={text.value}
          onChange={text.set}
        />
        <Trouble error={write.error} />
        <div className="row">
          <Button type="submit" variant="primary" busy={write.isPending}>
            Continue
          </Button>
        </div>
      </Form>
    </Sheet>
  )
}

export function Questions({ code, questions, draft }: Extract<View, { stage: 'questions' }>): ReactNode {
  const send = useAction('participant.answer')
  const typed = useVaultDraft(draft, (answers) => call('participant.saveDraft', { code, answers }))
  const answers = typed.value
  return (
    <Sheet title="A few last questions">
      <p className="muted">{typed.warning ?? 'You may leave any of them open.'}</p>
      <Form
        error={send.error}
        onSubmit={() => send.mutate({ code, answers })}
        // Enter on a scale must not send the answers that are still open.
        onKeyDown={(event) =>
          event.key === 'Enter' && event.target instanceof HTMLInputElement && event.preventDefault()
        }
      >
        {questions.map(({ kind, text }, index) => {
          const set = (answer: string | number): void => typed.set(answers.with(index, answer))
          return kind === 'text' ? (
            <TextArea
              key={index}
              label={text}
              path={`answers.${index}`}
              hint={anonymity}
              value={String(answers[index] ?? '')}
              onChange={set}
            />
          ) : (
            <div key={index} className="field">
              <span className="field-label">{text}</span>
              <Scale<string | number>
                label={text}
                points={agreement}
                value={answers[index] ?? undefined}
                onChange={set}
              />
            </div>
          )
        })}
        <Trouble error={send.error} />
        <div className="row">
          <Button type="submit" variant="primary" busy={send.isPending}>
            Finish
          </Button>
        </div>
      </Form>
    </Sheet>
  )
}
