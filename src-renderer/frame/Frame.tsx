import './frame.css'
import type { ReactNode } from 'react'
import { ErrorBoundary } from 'react-error-boundary'
import { Route, Switch, useLocation } from 'wouter'
import { LinkButton } from '../components/Button.tsx'
import { Page } from '../components/Page.tsx'
import { Empty, Failed } from '../components/states.tsx'
import { screens } from '../screens.tsx'
import { Sidebar } from './Sidebar.tsx'

export function Frame(): ReactNode {
  const [location] = useLocation()
  return (
    <div className="frame">
      <Sidebar />
      <main className="frame-main">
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
