import type { ReactNode } from 'react'
import { useRoute as usePath } from 'wouter'
import { useRoute } from '../../api.ts'
import { Loaded } from '../../components/states.tsx'
import { CohortPage } from './CohortPage.tsx'
import { ProfilePage } from './ProfilePage.tsx'
import './profiles.css'

export function Profiles(): ReactNode {
  const [, opened] = usePath('/profiles/:id')
  return (
    <Loaded query={useRoute('cohorts.taxonomy', {})}>
      {(taxonomy) => (opened ? <ProfilePage id={opened.id} taxonomy={taxonomy} /> : <CohortPage taxonomy={taxonomy} />)}
    </Loaded>
  )
}
