import { useState, type ReactNode } from 'react'
import type { Design } from '../../../src-main/studies/design.ts'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { TextArea } from '../../components/fields.tsx'
import { Failed } from '../../components/states.tsx'
import { Scale } from '../people/Scale.tsx'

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

export function Consent({ text }: { text: string }): ReactNode {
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
      <Failed error={consent.error} />
      <div className="row">
        <Button variant="primary" busy={consent.isPending} onClick={() => consent.mutate({})}>
          I agree to take part
        </Button>
        <Button onClick={() => setDeclined(true)}>I do not agree</Button>
      </div>
    </Sheet>
  )
}

export function Writing({ question }: { question: string }): ReactNode {
  const write = useAction('participant.write')
  const [text, setText] = useState('')
  return (
    <Sheet title="In your own words">
      <TextArea
        label={question}
        hint={`You may leave this empty. ${anonymity}`}
        rows={9}
        autoFocus
        value={text}
        onChange={setText}
      />
      <Failed error={write.error} />
      <div className="row">
        <Button variant="primary" busy={write.isPending} onClick={() => write.mutate({ text })}>
          Continue
        </Button>
      </div>
    </Sheet>
  )
}

export function Questions({ questions }: { questions: Design['questions'] }): ReactNode {
  const send = useAction('participant.answer')
  const [answers, setAnswers] = useState<(string | number | null)[]>(questions.map(() => null))
  return (
    <Sheet title="A few last questions">
      <p className="muted">You may leave any of them open.</p>
      {questions.map(({ kind, text }, index) => {
        const set = (answer: string | number): void => setAnswers(answers.with(index, answer))
        return kind === 'text' ? (
          <TextArea key={index} label={text} hint={anonymity} value={String(answers[index] ?? '')} onChange={set} />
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
      <Failed error={send.error} />
      <div className="row">
        <Button variant="primary" busy={send.isPending} onClick={() => send.mutate({ answers })}>
          Finish
        </Button>
      </div>
    </Sheet>
  )
}
