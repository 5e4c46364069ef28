import './frame.css'
import { useState, type ReactNode } from 'react'
import { ErrorBoundary } from 'react-error-boundary'
import { Redirect, Route, Switch, useLocation, useSearch } from 'wouter'
import { RouteError } from '../api.ts'
import { LinkButton } from '../components/Button.tsx'
import { Page } from '../components/Page.tsx'
import { Empty, Failed } from '../components/states.tsx'
import { screens } from '../screens.tsx'
import { useRuns } from '../screens/runs/run-list.ts'
import { GoTo } from './GoTo.tsx'
import { useScrollMemory } from './scroll.ts'
import { useRunEndNotices, useShellEvents } from './shell-events.ts'
import { Sidebar } from './Sidebar.tsx'
import { Tasks } from './Tasks.tsx'

export function Frame(): ReactNode {
  const [location] = useLocation()
  const [goToShown, showGoTo] = useState(false)
  useShellEvents(showGoTo)
  useRunEndNotices()
  useScrollMemory(location, useSearch())
  const refusal = useRuns().error
  // The researcher's link, opened while a participant has the lab.
  if (refusal instanceof RouteError && refusal.kind === 'forbidden') return <Redirect to="/participant" replace />
  return (
    <div className="frame">
      <Sidebar onGoTo={() => showGoTo(true)} />
      <Tasks />
      {goToShown && <GoTo onClose={() => showGoTo(false)} />}
      {/* Keyed, so that no screen or run inherits another's state. */}
      <main className="frame-main" key={location.split('/', 3).join()}>
        <ErrorBoundary
          resetKeys={[location]}
          fallbackRender={({ error, resetErrorBoundary }) => (
            <Page title="This screen failed">
              <Failed error={error} onRetry={resetErrorBoundary} />
            </Page>
          )}
        >
          <Switch>
            {screens.map(({ path, Component }) => (
              <Route key={path} path={path === '/' ? path : `${path}/*?`}>
                <Component />
              </Route>
            ))}
            <Route>
              <Page title="Not found">
                <Empty title="There is no such page" action={<LinkButton href="/">Go home</LinkButton>} />
              </Page>
            </Route>
          </Switch>
        </ErrorBoundary>
      </main>
    </div>
  )
}
