import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import type { Run } from '../../../src-main/store/runs.ts'
import { useRoute } from '../../api.ts'
import { Loaded } from '../../components/states.tsx'
import { Tabs } from '../../components/Tabs.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'
import { Dashboard, RunWarnings } from './Dashboard.tsx'
import { Transcripts } from './Transcripts.tsx'
import './likebench-results.css'

/** `parts` are the ids of the report's figures and tables. The last tab has them all. */
const tabs = [
  {
    path: '',
    title: 'Leaderboard',
    parts: [
      'likability',
      'leaderboard',
      'controls',
      'differences',
      'comparisons',
      'corrected-scores',
      'corrected',
      'corrected-differences',
      'dynamic-profile',
    ],
  },
  { path: 'metrics', title: 'Metrics', parts: ['by-metric', 'metrics-by-assistant', 'distribution'] },
  { path: 'sessions', title: 'Sessions', parts: ['by-session', 'adaptability', 'by-turn'] },
  {
    path: 'types',
    title: 'Profile types',
    parts: ['by-type', 'type-quartiles', 'types', 'cohort-heatmap', 'cohort-makeup'],
  },
  {
    path: 'memory',
    title: 'Memory',
    parts: ['memory-kinds', 'memory', 'memory-likability', 'memory-accuracy', 'memory-facts'],
  },
  { path: 'transcripts', title: 'Transcripts' },
  { path: 'checks', title: 'Checks', parts: ['judge-check', 'self-bias', 'outcomes', 'role', 'incidents'] },
  { path: 'report', title: 'Report' },
]

export function LikeBenchResults({ run }: { run: Run }): ReactNode {
  const [location] = useLocation()
  const { carriedTo } = useAddress()
  const query = useRoute('likebench.outline', { run: run.id }, { version: run.updatedAt })
  return (
    <Loaded query={query}>
      {(outline) => {
        const shown = tabs.filter(({ path }) => path !== 'memory' || outline.memory)
        const { path, parts } = shown.find((tab) => tab.path === location.split('/')[3]) ?? shown[0]
        return (
          <>
            <Tabs
              label="Results"
              tabs={shown.map((tab) => ({ title: tab.title, href: carriedTo(hrefOf(run.id, tab.path)) }))}
            />
            {path === 'transcripts' ? (
              <>
                <RunWarnings run={run} />
                <Transcripts run={run} outline={outline} />
              </>
            ) : (
              <Dashboard run={run} outline={outline} parts={parts} listsWarnings={path === 'checks'} />
            )}
          </>
        )
      }}
    </Loaded>
  )
}
