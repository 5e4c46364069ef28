import { useQueries } from '@tanstack/react-query'
import { Command } from 'cmdk'
import { Contact, FileChartLine, Users, type LucideIcon } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { matcher } from '../../src-main/figures/search.ts'
import { call, useRoute } from '../api.ts'
import { Dialog } from '../components/Dialog.tsx'
import { screens } from '../screens.tsx'
import { profileHref } from '../screens/profiles/place.ts'
import { useRuns } from '../screens/runs/run-list.ts'
import { navigate } from './hash-location.ts'

interface Place {
  path: string
  title: string
  icon: LucideIcon
  /** Tells places of one name apart, and is searched too. */
  detail?: string
}

const mostShown = 50

/** Finds a screen, a run, a study or a profile by name. */
export function GoTo({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('')
  const isMatch = matcher(typed)
  const found = usePlaces().filter(({ title, detail = '' }) => isMatch(`${title} ${detail}`))
  return (
    <Dialog title="Go to" onClose={onClose}>
      <Command className="go-to stack" label="Screen, run, study or profile" shouldFilter={false}>
        <Command.Input
          className="control"
          placeholder="Screen, run, study or profile"
          value={typed}
          onValueChange={setTyped}
        />
        <Command.List>
          <Command.Empty className="muted">Nothing has that name.</Command.Empty>
          {found.slice(0, mostShown).map(({ path, title, detail, icon: Icon }) => (
            <Command.Item
              key={path}
              className="menu-item"
              value={path}
              onSelect={() => {
                onClose()
                navigate(path)
              }}
            >
              <Icon /> <span className="truncate">{title}</span> <span className="muted small push">{detail}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  )
}

function usePlaces(): Place[] {
  const runs = useRuns().data ?? []
  const studies = useRoute('studies.list', {}).data ?? []
  const cohorts = useRoute('cohorts.list', {}).data?.cohorts ?? []
  const members = useQueries({
    queries: cohorts.map(({ name: cohort }) => ({
      queryKey: ['cohorts.search', { cohort }],
      queryFn: () => call('cohorts.search', { cohort }),
    })),
  })
  return [
    ...screens,
    ...runs.map(({ id, name }) => ({ path: `/runs/${id}`, title: name, detail: id, icon: FileChartLine })),
    ...studies.map(({ id, name }) => ({ path: `/studies/${id}`, title: name, icon: Users })),
    ...cohorts.flatMap(({ name: cohort }, at) =>
      (members[at].data?.profiles ?? []).map(({ id, name }) => ({
        path: profileHref(id, { cohort }),
        title: name,
        detail: `${cohort} ${id}`,
        icon: Contact,
      })),
    ),
  ]
}
