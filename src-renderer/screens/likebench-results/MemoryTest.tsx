import type { ReactNode } from 'react'
import type { Transcript } from '../../../src-main/experiments/likebench/transcripts.ts'
import { Badge } from '../../components/Badge.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import type { Filter } from './address.ts'

export function MemoryTest({
  memory,
  kind = 'all',
}: {
  memory: NonNullable<Transcript['memory']>
  kind: Filter['memory']
}): ReactNode {
  const facts = (memory.facts ?? []).filter((fact) => kind === 'all' || fact.kind === kind)
  return (
    <Card
      title="Memory test"
      description="What the assistant said it knew after the last session, checked by the judge."
    >
      {memory.incidents.map((incident) => (
        <Callout key={incident} tone="warning">
          {incident}
        </Callout>
      ))}
      {facts.length === 0 && (
        <p className="muted">{memory.facts ? 'It listed no such facts.' : 'There is no list to check.'}</p>
      )}
      {facts.map(({ fact, kind, check }) => (
        <div key={fact} className="like-fact">
          <span className="prose">{fact}</span>
          <Badge>{kind}</Badge>
          {typeof check === 'string' ? (
            <Badge tone="warning">{check === 'failed' ? 'check failed' : 'not checked yet'}</Badge>
          ) : (
            <Badge tone={check.correct ? 'good' : 'danger'}>
              {check.correct ? (check.used ? 'correct, used' : 'correct') : 'wrong'}
            </Badge>
          )}
        </div>
      ))}
    </Card>
  )
}
