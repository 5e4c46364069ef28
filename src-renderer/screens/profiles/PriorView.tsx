import type { ReactNode } from 'react'
import { Badge } from '../../components/Badge.tsx'
import type { Profile, Taxonomy } from './place.ts'

const twistVerbs = { contrarian: 'Pushes back', surprise: 'Surprises' }

export function PriorView({ prior, taxonomy }: { prior: Profile['priors'][number]; taxonomy: Taxonomy }): ReactNode {
  const cues = [
    ...prior.disclosures.map(({ turn, fact }) => ({ turn, verb: 'Reveals', text: fact })),
    ...prior.twists.map(({ turn, kind, event }) => ({ turn, verb: twistVerbs[kind], text: event })),
  ].sort((a, b) => a.turn - b.turn)
  const lines = [
    ...prior.constraints.map((text) => ({ term: 'Constraint', text })),
    ...cues.map(({ turn, verb, text }) => ({ term: `${verb}, turn ${turn}`, text })),
    ...prior.callbacks.map(({ session, topic }) => ({ term: `Recalls session ${session}`, text: topic })),
  ]
  return (
    <div className="profiles-prior">
      <strong>{prior.agenda}</strong>
      {lines.length > 0 && (
        <dl>
          {lines.map(({ term, text }, index) => (
            <div key={index}>
              <dt className="muted">{term}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      )}
      <div className="row">
        {[...new Set(prior.metrics)].map((metric) => (
          <Badge key={metric}>{taxonomy.metricNames[metric]}</Badge>
        ))}
      </div>
    </div>
  )
}
