import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import type { Figure, Selection } from '../../../src-main/figures/types.ts'
import { useRoute } from '../../api.ts'
import { FigureView } from '../../components/FigureView.tsx'
import { Loaded } from '../../components/states.tsx'
import { usePlace } from './place.ts'

export function Distributions(): ReactNode {
  const { filter, href } = usePlace()
  const [, navigate] = useLocation()
  const open = ({ type, tag = '' }: Selection): void =>
    navigate(href(null, { view: '', tag: [...filter.tags, `Type: ${type}`, String(tag)] }))
  return (
    <Loaded query={useRoute('cohorts.distributions', filter, { keepPrevious: true })}>
      {(sections) =>
        sections.map(({ title, figures }) => (
          <section key={title} className="stack" aria-label={title}>
            <h2 className="profiles-section">{title}</h2>
            <div className={figures.length > 4 ? 'columns' : 'columns profiles-wide'}>
              {figures.map((figure) => (
                <FigureView key={figure.id} figure={figure} onSelect={open} />
              ))}
            </div>
          </section>
        ))
      }
    </Loaded>
  )
}

export function SimilarityMap(): ReactNode {
  const { filter, href } = usePlace()
  const [, navigate] = useLocation()
  const view = (figure: Figure): ReactNode => (
    <FigureView figure={figure} onSelect={({ profile }) => navigate(href(String(profile)))} />
  )
  return (
    <>
      <Loaded query={useRoute('cohorts.map', filter, { keepPrevious: true })}>{view}</Loaded>
      <Loaded query={useRoute('cohorts.heatmap', filter, { keepPrevious: true })}>{view}</Loaded>
    </>
  )
}
