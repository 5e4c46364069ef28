import { Hourglass } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import type { Run } from '../../../src-main/store/runs.ts'
import { useRoute } from '../../api.ts'
import { Empty, Loaded } from '../../components/states.tsx'
import { Tabs } from '../../components/Tabs.tsx'
import { Warned } from '../../components/Warnings.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'
import { Ablations } from './Ablations.tsx'
import { FullReport } from './FullReport.tsx'
import { Inspector } from './Inspector.tsx'
import { Personas } from './Personas.tsx'
import { ReplayAhead } from './ReplayAhead.tsx'
import { Responses } from './Responses.tsx'
import { Trajectories } from './Trajectories.tsx'
import './duel-results.css'

const screens = [
  { path: '', title: 'Trajectories', Screen: Trajectories },
  { path: 'ablations', title: 'Ablations', Screen: Ablations },
  { path: 'responses', title: 'Responses', Screen: Responses },
  { path: 'duels', title: 'Duel inspector', Screen: Inspector },
  { path: 'personas', title: 'Personas', Screen: Personas },
  { path: 'report', title: 'Report', Screen: FullReport },
]

export function DuelResults({ run }: { run: Run }): ReactNode {
  const [location] = useLocation()
  const { carriedTo } = useAddress()
  const outline = useRoute('results.outline', { run: run.id }, { version: run.updatedAt })
  const { path, Screen } = screens.find(({ path }) => path === location.split('/')[3]) ?? screens[0]
  const tabs = screens.map((tab) => ({
    title: tab.title,
    href: carriedTo(hrefOf(run.id, tab.path), { page: undefined }),
  }))

  return (
    <>
      <Tabs label="Results" tabs={tabs} />
      <Loaded query={outline}>
        {(outline) => (
          <Warned warnings={path === 'report' ? [] : outline.warnings}>
            {outline.conditions.length > 0 ? (
              <>
                <Screen run={run} outline={outline} />
                {path !== 'duels' && path !== 'personas' && <ReplayAhead run={run.id} />}
              </>
            ) : (
              <Empty icon={Hourglass} title="No results yet">
                They appear once every method has finished the first user.{' '}
                {run.status === 'running' || run.status === 'queued'
                  ? 'This page updates itself.'
                  : 'Resume the run to get them.'}
              </Empty>
            )}
            {path !== 'report' && <p className="muted small">{outline.provenance}</p>}
          </Warned>
        )}
      </Loaded>
    </>
  )
}
