import { QueryClientProvider } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Route, Router, Switch } from 'wouter'
import { queryClient } from '../api.ts'
import { Notices } from '../components/notices.tsx'
import { bareScreens } from '../screens.tsx'
import { Frame } from './Frame.tsx'
import { useHashPath, useHashSearch } from './hash-location.ts'

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queryClient}>
      <Router hook={useHashPath} searchHook={useHashSearch} hrefs={(path) => `#${path}`}>
        <Switch>
          {bareScreens.map(({ path, Component }) => (
            <Route key={path} path={`${path}/*?`}>
              <Component />
            </Route>
          ))}
          <Route>
            <Frame />
          </Route>
        </Switch>
        <Notices />
      </Router>
    </QueryClientProvider>
  )
}
