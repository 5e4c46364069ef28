import { Globe, Search, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import logo from '../../resources/icons/icon.svg'
import { useRoute } from '../api.ts'
import { Progress } from '../components/Progress.tsx'
import { screens, type Screen } from '../screens.tsx'
import { useRuns } from '../screens/runs/run-list.ts'

const sections: Screen['section'][] = ['Lab', 'Explore', 'People', 'Machine']

export function Sidebar({ onGoTo }: { onGoTo: () => void }): ReactNode {
  const [location] = useLocation()
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="sidebar-brand">
        <img src={logo} alt="" width={22} height={22} />
        Persona Lab
      </div>
      <button type="button" className="sidebar-search" onClick={onGoTo}>
        <Search /> Go to… <kbd>{navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K'}</kbd>
      </button>
      {sections.map((section) => {
        const entries = screens.filter((screen) => screen.section === section)
        return (
          <div key={section} className="sidebar-section">
            {section !== 'Lab' && entries.length > 0 && <div className="sidebar-heading">{section}</div>}
            {entries.map(({ path, title, icon: Icon }) => (
              <Link
                key={path}
                href={path}
                className="sidebar-link"
                aria-current={location === path || location.startsWith(`${path}/`) ? 'page' : undefined}
              >
                <Icon /> {title}
              </Link>
            ))}
          </div>
        )
      })}
      <div className="sidebar-foot">
        <RunningNow />
        <Privacy />
      </div>
    </nav>
  )
}

function RunningNow(): ReactNode {
  const run = useRuns().data?.find(({ status }) => status === 'running')
  if (!run?.progress) return null
  return (
    <Link href={`/runs/${run.id}`} className="sidebar-run">
      <Progress stage={run.name} done={run.progress.done} total={run.progress.total} />
    </Link>
  )
}

/** Polled, because the server list is a file that anyone may edit. */
function Privacy(): ReactNode {
  const hosts = useRoute('models.remoteHosts', {}, { poll: 10_000 }).data
  if (!hosts) return null
  if (hosts.length === 0) {
    return (
      <p className="sidebar-privacy muted">
        <ShieldCheck /> Text stays on this machine
      </p>
    )
  }
  return (
    <Link href="/models" className="sidebar-privacy sidebar-remote">
      <Globe /> Text goes to {hosts.map((url) => new URL(url).host).join(', ')}
    </Link>
  )
}
