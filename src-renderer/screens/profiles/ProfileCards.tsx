import type { ReactNode } from 'react'
import { Card } from '../../components/Card.tsx'
import { Level } from './marks.tsx'
import type { Profile, Taxonomy } from './place.ts'
import { PriorView } from './PriorView.tsx'
import { Sheet, type SheetRow } from './Sheet.tsx'

const lines = (items: string[]): ReactNode => items.length > 0 && items.map((item, index) => <p key={index}>{item}</p>)

const lifeRows: SheetRow[] = [
  { title: 'In short', cell: ({ summary }) => summary },
  { title: 'Background', cell: ({ demographics }) => demographics?.ethnicity },
  { title: 'Interests', cell: ({ interests }) => lines(interests.map((path) => path.join(' › '))) },
  { title: 'Knowledge', cell: ({ knowledge }) => lines(knowledge) },
  { title: 'Behaviors', cell: ({ behaviors }) => lines(behaviors) },
  { title: 'Motivations', cell: ({ motivations }) => lines(motivations) },
  { title: 'Life events', cell: ({ lifeEvents }) => lines(lifeEvents) },
  { title: 'Relationships', cell: ({ relationships }) => lines(relationships) },
]

function archetypeRow({ archetypes }: Taxonomy): SheetRow {
  return {
    title: 'Archetype',
    cell({ archetype }) {
      const known = archetypes.find(({ id }) => id === archetype)
      return known ? `${known.name}. ${known.description}` : archetype
    },
  }
}

function styleRow({ id, name, options }: Taxonomy['style'][number]): SheetRow {
  return {
    title: name,
    cell: ({ style }) => (
      <>
        <strong>{style[id]}</strong>
        <p className="muted small">{options[style[id]]}</p>
      </>
    ),
    differs: (a, b) => a.style[id] !== b.style[id],
  }
}

function facetRow({ id, name, levels }: Taxonomy['traits'][number]['facets'][number]): SheetRow {
  return {
    title: name,
    cell: ({ facets }) => (
      <div className="profiles-facet">
        <Level level={facets[id]} />
        {levels[facets[id] - 1]}
      </div>
    ),
    differs: (a, b) => Math.abs(a.facets[id] - b.facets[id]) >= 2,
  }
}

/** One profile, or two side by side. */
export function ProfileCards({ profiles, taxonomy }: { profiles: Profile[]; taxonomy: Taxonomy }): ReactNode {
  const isPair = profiles.length > 1
  const sessions = Math.max(...profiles.map(({ priors }) => priors.length))
  const priorRows = Array.from({ length: sessions }, (_, index): SheetRow => ({
    title: `Session ${index + 1}`,
    cell: ({ priors }) => priors[index] && <PriorView prior={priors[index]} taxonomy={taxonomy} />,
  }))
  return (
    <>
      <div className={isPair ? 'profiles-stack' : 'profiles-beside'}>
        <Card title="Life story" flush>
          <Sheet rows={[...lifeRows, archetypeRow(taxonomy)]} profiles={profiles} />
        </Card>
        <Card title="Conversation style" description={isPair && 'Differences are marked.'} flush>
          <Sheet rows={taxonomy.style.map(styleRow)} profiles={profiles} />
        </Card>
      </div>
      <Card
        title="Personality"
        description={isPair ? 'Facets two or more levels apart are marked.' : '35 facets, each at one of five levels.'}
        flush
      >
        <div className={isPair ? undefined : 'profiles-facets'}>
          {taxonomy.traits.map(({ id, name, facets }) => (
            <Sheet key={id} caption={name} rows={facets.map(facetRow)} profiles={profiles} />
          ))}
        </div>
      </Card>
      <Card
        title="Session priors"
        description="The hidden plan of each conversation, and the metrics that it is meant to test."
        flush
      >
        <Sheet rows={priorRows} profiles={profiles} />
      </Card>
    </>
  )
}
