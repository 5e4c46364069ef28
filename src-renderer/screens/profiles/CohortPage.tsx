import { SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import { counted } from '../../../src-main/figures/format.ts'
import { useRoute } from '../../api.ts'
import { LinkButton } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Segmented } from '../../components/fields.tsx'
import { Page } from '../../components/Page.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
import { CohortActions } from './CohortActions.tsx'
import { Distributions, SimilarityMap } from './CohortFigures.tsx'
import { Filters } from './Filters.tsx'
import { GenerationStatus } from './Generation.tsx'
import { usePlace, type Taxonomy } from './place.ts'
import { ProfileList } from './ProfileList.tsx'

const views = [
  { value: 'list', label: 'List' },
  { value: 'distributions', label: 'Distributions' },
  { value: 'map', label: 'Similarity map' },
]

export function CohortPage({ taxonomy }: { taxonomy: Taxonomy }): ReactNode {
  const { filter, view, href } = usePlace()
  const [, navigate] = useLocation()
  const library = useRoute('cohorts.list', {}).data
  const found = useRoute('cohorts.search', filter, { keepPrevious: true })
  const source = library?.cohorts.find(({ name }) => name === filter.cohort)?.source
  return (
    <Page
      title="Profiles"
      description="The simulated users of LikeBench."
      actions={<CohortActions cohorts={library?.cohorts ?? []} />}
    >
      <GenerationStatus />
      {library?.problems.map((problem) => (
        <Callout key={problem} tone="warning">
          {problem}
        </Callout>
      ))}
      <Loaded query={found}>
        {({ total, menus, profiles }) => (
          <>
            <Filters menus={menus} />
            <div className="row">
              <Segmented
                label="View"
                value={view}
                options={views}
                onChange={(next) => navigate(href(null, { view: next }))}
              />
              <span className="muted push" role="status">
                {profiles.length < total && `${profiles.length} of `}
                {counted(total, 'profile')}
              </span>
            </div>
            {profiles.length === 0 && (
              <Card>
                <Empty
                  icon={SearchX}
                  title="No profile matches"
                  action={<LinkButton href={href(null, { q: '', tag: [] })}>Show all</LinkButton>}
                >
                  Remove a filter, or search for fewer words.
                </Empty>
              </Card>
            )}
            {profiles.length > 0 && view === 'list' && <ProfileList profiles={profiles} taxonomy={taxonomy} />}
            {profiles.length > 0 && view === 'distributions' && <Distributions />}
            {profiles.length > 0 && view === 'map' && <SimilarityMap />}
            {source && <p className="muted small">{source}</p>}
          </>
        )}
      </Loaded>
    </Page>
  )
}
