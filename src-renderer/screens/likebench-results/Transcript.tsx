import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { formatNumber } from '../../../src-main/figures/format.ts'
import { call, useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Card } from '../../components/Card.tsx'
import { Loaded } from '../../components/states.tsx'
import { profileHref } from '../profiles/place.ts'
import type { Filter, ScreenProps } from './address.ts'
import { MemoryTest } from './MemoryTest.tsx'
import { useTurnOfAddress } from './reading-place.ts'
import { TurnView } from './TurnView.tsx'

interface TranscriptProps extends ScreenProps {
  assistant: string
  profile: string
  seed: number
  filter: Filter
}

export function Transcript({ run, outline, assistant, profile, seed, filter }: TranscriptProps): ReactNode {
  const query = useRoute('likebench.transcript', { run: run.id, assistant, profile, seed }, { version: run.updatedAt })
  const { data, isPlaceholderData } = query
  useTurnOfAddress(data && !isPlaceholderData ? JSON.stringify([assistant, profile, seed]) : undefined)
  const [first, last] = [filter.session ?? 1, filter.lastSession ?? filter.session ?? Infinity]
  return (
    <Loaded query={query}>
      {(transcript) => {
        const turns = transcript.sessions.flatMap((session) => session.turns)
        const conversation = turns.find(({ trace }) => trace.conversation)?.trace.conversation
        const memory = transcript.memory && <MemoryTest memory={transcript.memory} kind={filter.memory} />
        return (
          <div className="stack">
            <Card
              title={
                <>
                  <Link href={profileHref(transcript.profile.id, { run: run.id })}>{transcript.profile.name}</Link> with{' '}
                  {transcript.assistant}
                </>
              }
              actions={
                <>
                  {outline.seeds.length > 1 && <Badge>Seed {transcript.seed}</Badge>}
                  <Badge>{transcript.profile.type}</Badge> <Likability value={transcript.likability} />
                </>
              }
            >
              <Hidden title="Profile" isKnown={outline.controls.includes(assistant)}>
                {transcript.profile.description}
              </Hidden>
              {conversation && (
                <p className="muted small">
                  The assistant knew this conversation as <code>{conversation}</code>.
                </p>
              )}
            </Card>
            {filter.memory && memory}
            {transcript.sessions
              .filter(({ session }) => session >= first && session <= last)
              .map((session) => (
                <Card
                  key={session.session}
                  title={`Session ${session.session}`}
                  actions={<Likability value={session.likability} />}
                >
                  <Hidden title="Plan">{session.prior}</Hidden>
                  {session.turns
                    .filter(({ turn }) => (filter.turn ?? turn) === turn)
                    .map((turn) => (
                      <TurnView
                        key={`${transcript.assistant} ${transcript.profile.id} ${transcript.seed} ${turn.turn}`}
                        turn={turn}
                        earlierNotes={
                          turns.slice(0, turns.indexOf(turn)).findLast(({ trace }) => trace.notes)?.trace.notes
                        }
                        name={transcript.profile.name}
                        metrics={outline.metrics}
                        chosenMetric={filter.metric}
                        askReason={
                          outline.judging === 'text'
                            ? undefined
                            : (metric) =>
                                call('likebench.reason', {
                                  run: run.id,
                                  assistant,
                                  profile,
                                  seed,
                                  session: turn.session,
                                  turn: turn.turn,
                                  metric,
                                })
                        }
                      />
                    ))}
                </Card>
              ))}
            {!filter.memory && filter.session === undefined && memory}
          </div>
        )
      }}
    </Loaded>
  )
}

function Likability({ value }: { value: number | null }): ReactNode {
  return value !== null && <Badge tone="accent">Likability {formatNumber(value, 'decimal')}</Badge>
}

function Hidden({ title, isKnown, children }: { title: string; isKnown?: boolean; children: string }): ReactNode {
  return (
    <details>
      <summary>
        {title}{' '}
        <span className="muted">({isKnown ? 'this control was told of its tastes' : 'hidden from the assistant'})</span>
      </summary>
      <p className="prose muted like-disclosed">{children}</p>
    </details>
  )
}
