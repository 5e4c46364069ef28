import type { KeyboardEvent, ReactNode } from 'react'
import type { Contender, QueryView } from '../../../src-main/experiments/duels/inspector/inspection.ts'
import { formatNumber } from '../../../src-main/figures/format.ts'
import { call, useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Select } from '../../components/fields.tsx'
import { JudgeReason } from '../../components/JudgeReason.tsx'
import { Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
import { useScope, type ScreenProps } from './location.ts'
import { TrialPicker } from './pickers.tsx'
import { Reasons } from './Reasons.tsx'
import { outcomeOf, VerdictBadge, VerdictNote } from './verdicts.tsx'

export function Inspector({ run, outline }: ScreenProps): ReactNode {
  const { text, whole, position, choose } = useAddress()
  const scope = useScope()
  const input = { run: run.id, ...scope, label: text('label'), seed: whole('seed'), query: position('query') }
  const query = useRoute('results.query', input, { keepPrevious: true })
  return (
    <Loaded query={query}>
      {(view) => {
        const { rounds, answer } = view
        // The step after the last round shows what was returned.
        const step =
          text('round') === 'end' ? rounds.length : Math.max(0, Math.min(rounds.length, (whole('round') ?? 1) - 1))
        const round = rounds.at(step)
        return (
          <>
            <div className="duel-toolbar">
              <TrialPicker outline={outline} place={view.place} seeds={view.seeds} />
              <Select
                label="Query"
                value={String(view.query)}
                options={view.queries.map((title, index) => ({
                  value: String(index + 1),
                  label: `${index + 1}. ${title}`,
                }))}
                onChange={(query) => choose({ query, round: undefined })}
              />
            </div>
            <div className="duel-pair">
              <Card title="Query">
                <Passage label="Query" text={view.input} short />
              </Card>
              <Card
                title="Reference"
                actions={view.referenceSource === 'model-written' && <Badge>Model-written</Badge>}
              >
                <Passage label="Reference" text={view.reference ?? 'The reference could not be written.'} short />
              </Card>
            </div>
            {rounds.length > 0 && (
              <Steps
                view={view}
                step={step}
                onChange={(next) => choose({ round: next < rounds.length ? next + 1 : 'end' })}
              />
            )}
            {round ? (
              <>
                <div className="duel-pair">
                  {(['champion', 'challenger'] as const).map((role) => (
                    <Response
                      key={role}
                      title={role === 'champion' ? 'Champion' : 'Challenger'}
                      contender={round[role]}
                      note={`shown ${round.championFirst === (role === 'champion') ? 'first' : 'second'}`}
                    >
                      <VerdictBadge round={round} role={role} />
                    </Response>
                  ))}
                </div>
                <VerdictNote round={round} judgedByModel={view.judgedByModel} />
                {view.judgedByModel && round.chance !== null && round.verdict !== 'tie' && (
                  <JudgeReason
                    key={`${view.trialId} ${view.query} ${step}`}
                    ask={() =>
                      call('results.reason', { run: run.id, ...view.place, query: view.query, round: step + 1 })
                    }
                  />
                )}
              </>
            ) : answer.cause === null ? (
              <Response
                title="Returned"
                contender={answer}
                note={answer.similarity === null ? undefined : `similarity ${formatNumber(answer.similarity, 'score')}`}
              />
            ) : (
              <Callout tone="warning">This answer failed, and has no score: {answer.cause}</Callout>
            )}
            {(round || answer.cause === null) && <Reasons run={run} view={view} step={step} />}
          </>
        )
      }}
    </Loaded>
  )
}

function Steps({
  view,
  step,
  onChange,
}: {
  view: QueryView
  step: number
  onChange: (step: number) => void
}): ReactNode {
  const steps = [
    ...view.rounds.map((round, index) => ({
      title: `Duel ${index + 1}`,
      ...outcomeOf(round),
    })),
    {
      title: 'Returned',
      outcome: view.answer.cause === null ? formatNumber(view.answer.rougeL, 'score') : 'failed',
      hint: 'The returned response and its ROUGE-L',
    },
  ]
  function press(event: KeyboardEvent<HTMLElement>): void {
    const next = step + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0)
    if (next === step || !steps[next]) return
    onChange(next)
    event.currentTarget.querySelectorAll('button')[next].focus()
  }
  return (
    <div className="duel-steps" role="toolbar" aria-label="Rounds" onKeyDown={press}>
      {steps.map(({ title, outcome, hint }, index) => (
        <button
          key={title}
          title={hint}
          type="button"
          aria-current={index === step ? 'step' : undefined}
          tabIndex={index === step ? 0 : -1}
          onClick={() => onChange(index)}
        >
          {title} <span className={`small number duel-${outcome === 'upset' ? 'upset' : 'outcome'}`}>{outcome}</span>
        </button>
      ))}
    </div>
  )
}

function Response({
  title,
  contender,
  note,
  children,
}: {
  title: string
  contender: Contender
  note?: string
  children?: ReactNode
}): ReactNode {
  const { persona, personaText, text, rougeL } = contender
  const facts = [rougeL !== null && `ROUGE-L ${formatNumber(rougeL, 'score')}`, note]
  return (
    <Card
      title={persona === null ? title : `${title}: persona ${persona}`}
      description={facts.filter(Boolean).join(' · ')}
      actions={children}
    >
      <Passage label={`${title} response`} text={text ?? 'This response could not be generated.'} />
      {personaText !== null && (
        <details>
          <summary className="muted small">Persona</summary>
          <p className="prose muted">{personaText}</p>
        </details>
      )}
    </Card>
  )
}

function Passage({ label, text, short }: { label: string; text: string; short?: boolean }): ReactNode {
  return (
    <div
      className={`prose duel-passage ${short ? 'duel-passage-short' : ''}`}
      role="group"
      aria-label={label}
      tabIndex={0}
      dir="auto"
    >
      {text}
    </div>
  )
}
