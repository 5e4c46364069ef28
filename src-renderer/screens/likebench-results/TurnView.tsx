import { Fragment, useState, type ReactNode } from 'react'
import { counted, formatNumber, formatScore } from '../../../src-main/figures/format.ts'
import type { Notes, RememberedMessage, Trace } from '../../../src-main/experiments/likebench/assistants/types.ts'
import type { TranscriptTurn } from '../../../src-main/experiments/likebench/transcripts.ts'
import { Badge } from '../../components/Badge.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Facts } from '../../components/Facts.tsx'
import { JudgeReason } from '../../components/JudgeReason.tsx'
import { Select } from '../../components/fields.tsx'
import type { ScreenProps } from './address.ts'

interface TurnProps {
  turn: TranscriptTurn
  earlierNotes?: Notes
  name: string
  metrics: ScreenProps['outline']['metrics']
  chosenMetric?: string
  /** For a judge that reads probabilities, and so wrote no reasons with its scores. */
  askReason?(metric: string): Promise<string>
}

export function TurnView({ turn, earlierNotes, name, metrics, chosenMetric, askReason }: TurnProps): ReactNode {
  return (
    <article
      className="like-turn stack"
      data-turn={`${turn.session}.${turn.turn}`}
      aria-label={`Session ${turn.session}, turn ${turn.turn}`}
    >
      <header className="row">
        <h3>Turn {turn.turn}</h3>
        {turn.cut && <Badge>Reply cut off</Badge>}
        <strong className="push number">{turn.likability !== null && formatNumber(turn.likability, 'decimal')}</strong>
      </header>
      {turn.cues.length > 0 && <p className="muted small">Hidden cue. {turn.cues.join(' ')}</p>}
      {turn.message !== null && (
        <div className="like-message like-from-user">
          <span className="muted small">{name} (simulated)</span>
          <p className="prose">{turn.message}</p>
        </div>
      )}
      {turn.reply !== null && (
        <div className="like-message">
          <span className="muted small">Assistant</span>
          <p className="prose">{turn.reply}</p>
        </div>
      )}
      {turn.incidents.map((incident) => (
        <Callout key={incident} tone="warning">
          {incident}
        </Callout>
      ))}
      {turn.reply !== null && <Scores scoring={turn.scoring} metrics={metrics} chosenMetric={chosenMetric} />}
      {askReason && turn.scoring?.scores && (
        <AskedReason metrics={metrics} chosenMetric={chosenMetric} askReason={askReason} />
      )}
      {turn.trace.notes && <DynamicProfile notes={turn.trace.notes} earlier={earlierNotes} />}
      {turn.trace.memories?.length ? <Retrieved memories={turn.trace.memories} /> : null}
      {turn.trace.persona !== undefined && <Duels trace={turn.trace} />}
    </article>
  )
}

function Scores({
  scoring,
  metrics,
  chosenMetric,
}: Pick<TranscriptTurn, 'scoring'> & Pick<TurnProps, 'metrics' | 'chosenMetric'>): ReactNode {
  if (!scoring?.scores)
    return <p className="muted small">{scoring ? 'No scores: the scoring failed.' : 'Not scored yet.'}</p>
  const { scores, reasons } = scoring
  const explained = metrics.filter(({ id }) => reasons[id])
  const shownReason = reasons.turn ?? (chosenMetric && reasons[chosenMetric])
  return (
    <>
      <dl className="like-scores">
        {metrics.map(({ id, name }) => (
          <div
            key={id}
            title={name}
            data-score={scores[id]?.toFixed(0) ?? 'NA'}
            className={id === chosenMetric ? 'like-chosen' : undefined}
          >
            <dt className="truncate">{id}</dt>
            <dd className="number">{id in scores ? formatScore(scores[id]) : 'Failed'}</dd>
          </div>
        ))}
      </dl>
      {shownReason && <p className="prose muted">Judge’s reason: “{shownReason}”</p>}
      {explained.length > 0 && (
        <details>
          <summary>Reasons</summary>
          <div className="like-disclosed">
            <Facts
              facts={Object.fromEntries(
                explained.map(({ id, name }) => [
                  name,
                  <span className="prose" key={id}>
                    {reasons[id]}
                  </span>,
                ]),
              )}
            />
          </div>
        </details>
      )}
    </>
  )
}

function AskedReason({
  metrics,
  chosenMetric,
  askReason,
}: Pick<TurnProps, 'metrics' | 'chosenMetric' | 'askReason'>): ReactNode {
  const [metric, setMetric] = useState(chosenMetric ?? metrics[0].id)
  return (
    <details>
      <summary>Reasons</summary>
      <div className="stack like-disclosed">
        <Select
          label="Reason for"
          value={metric}
          options={metrics.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={setMetric}
        />
        <JudgeReason key={metric} ask={() => askReason!(metric)} />
      </div>
    </details>
  )
}

function DynamicProfile({ notes, earlier }: { notes: Notes; earlier?: Notes }): ReactNode {
  const isNew = (field: string): boolean => notes[field] !== earlier?.[field]
  const changes = Object.keys(notes).filter(isNew).length
  return (
    <details className="like-notes" open={changes > 0}>
      <summary>
        Dynamic profile{' '}
        {earlier && <span className="muted">({changes === 0 ? 'unchanged' : counted(changes, 'change')})</span>}
      </summary>
      <dl className="facts like-disclosed small">
        {Object.entries(notes).map(([field, value]) => (
          <Fragment key={field}>
            <dt>{field}</dt>
            <dd className="prose">
              {earlier && isNew(field) && (
                <>
                  <del className="muted">{earlier[field]}</del> →{' '}
                </>
              )}
              {isNew(field) ? <ins>{value}</ins> : <span className="muted">{value}</span>}
            </dd>
          </Fragment>
        ))}
      </dl>
    </details>
  )
}

function Retrieved({ memories }: { memories: RememberedMessage[] }): ReactNode {
  return (
    <details>
      <summary>Retrieved {counted(memories.length, 'earlier message')}</summary>
      <dl className="facts like-disclosed small">
        {memories.map(({ session, message }, index) => (
          <Fragment key={index}>
            <dt>Session {session}</dt>
            <dd className="prose">{message}</dd>
          </Fragment>
        ))}
      </dl>
    </details>
  )
}

const verdicts = { tie: 'a tie', none: 'no verdict', champion: 'the champion won', challenger: 'the challenger won' }

function Duels({ trace: { persona, duels = [] } }: { trace: Trace }): ReactNode {
  return (
    <details>
      <summary>{duels.length > 0 ? `Persona, after ${counted(duels.length, 'duel')}` : 'Persona'}</summary>
      <div className="stack like-disclosed">
        <p className="prose muted">{persona}</p>
        {duels.map((duel) => (
          <Fragment key={duel.round}>
            <h4>
              Duel {duel.round + 1}: {verdicts[duel.verdict]}
            </h4>
            <div className="like-duel">
              {(['champion', 'challenger'] as const).map((side) => (
                <div key={side} className={duel.verdict === side ? 'like-message like-chosen' : 'like-message'}>
                  <span className="muted small">
                    Persona {duel[side]}, {side}
                  </span>
                  <p className="prose">{duel[`${side}Reply`] ?? 'This reply failed.'}</p>
                </div>
              ))}
            </div>
          </Fragment>
        ))}
      </div>
    </details>
  )
}
