import type { ReactNode } from 'react'
import { Page } from '../../components/Page.tsx'

export function Home(): ReactNode {
  return <Page title="Home">Persona Lab</Page>
}
