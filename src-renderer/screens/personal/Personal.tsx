import './personal.css'
import { Boxes, KeyRound, LockKeyhole, Trash2 } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { Route, Switch } from 'wouter'
import { call, queryClient, useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Menu } from '../../components/Menu.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Loaded } from '../../components/states.tsx'
import { Tabs } from '../../components/Tabs.tsx'
import { ChangePassphrase, Unlock } from '../people/passphrase.tsx'
import { ChangeModels } from './ChangeModels.tsx'
import { Choices } from './Choices.tsx'
import { Connection } from './Connection.tsx'
import { ImportedChats } from './ImportedChats.tsx'
import { Setup } from './Setup.tsx'
import type { OpenVault } from './open-vault.ts'
import { Taste } from './Taste.tsx'
import { Workspace } from './Workspace.tsx'

export function Personal(): ReactNode {
  const view = useRoute(
    'personal.view',
    {},
    {
      watch: true,
      poll: (latest) => !!latest && (latest.state === 'open' && latest.scene.stage === 'waiting' ? 20 : 2000),
    },
  )
  const state = view.data?.state
  useEffect(() => {
    // Wherever the data was locked or erased, the page must forget what it read and sent, the passphrase too.
    if (state === 'open') return forget
  }, [state])
  return (
    <Page
      title="Personalise for me"
      description="Pick the better of two replies a few times, and the model learns how you like to be answered."
      actions={view.data?.state === 'open' && <Actions key={view.data.vault} workspace={view.data} />}
    >
      <Loaded query={view}>
        {(latest) => {
          if (latest.state === 'new') return <Setup />
          return latest.state === 'open' ? <Unlocked key={latest.vault} workspace={latest} /> : <Locked />
        }}
      </Loaded>
    </Page>
  )
}

const tabs = [
  { href: '/personal', title: 'Ask' },
  { href: '/personal/assistant', title: 'Assistant' },
  { href: '/personal/taste', title: 'Your taste' },
  { href: '/personal/choices', title: 'Your choices' },
  { href: '/personal/chats', title: 'Imported chats' },
]

function Unlocked({ workspace }: { workspace: OpenVault }): ReactNode {
  const { vault } = workspace
  return (
    <>
      <Tabs label="Personalise for me" tabs={tabs} />
      <Switch>
        <Route path="/personal/assistant">
          <Connection vault={vault} />
        </Route>
        <Route path="/personal/taste">
          <Taste vault={vault} />
        </Route>
        <Route path="/personal/choices">
          <Choices vault={vault} />
        </Route>
        <Route path="/personal/chats">
          <ImportedChats vault={vault} />
        </Route>
        <Route>
          <Workspace workspace={workspace} />
        </Route>
      </Switch>
    </>
  )
}

function forget(): void {
  queryClient.getMutationCache().clear()
  const isPrivate = (name: unknown): boolean => /^(assistant\.|personal\.(draft|winners))/.test(String(name))
  queryClient.removeQueries({ predicate: ({ queryKey }) => isPrivate(queryKey[0]), type: 'inactive' })
}

function useErasure(): (vault: string | null) => Promise<void> {
  const erase = useAction('personal.erase')
  return async (vault) => {
    const body =
      'Your writing, chats, requests and choices are erased for good, and the assistant stops. Models that you created in Ollama stay there.'
    if (await askToConfirm({ title: 'Erase your data?', body, action: 'Erase', danger: true }))
      await erase.mutateAsync({ vault }).catch(reportFailure)
  }
}

function Actions({ workspace }: { workspace: OpenVault }): ReactNode {
  const { vault } = workspace
  const [changing, setChanging] = useState<'models' | 'passphrase'>()
  const lock = useAction('personal.lock')
  const askToErase = useErasure()
  const close = (): void => setChanging(undefined)
  return (
    <>
      <Button icon={LockKeyhole} busy={lock.isPending} onClick={() => lock.mutate({}, { onError: reportFailure })}>
        Lock
      </Button>
      <Menu
        label="More"
        items={[
          { label: 'Change models', icon: Boxes, onSelect: () => setChanging('models') },
          { label: 'Change passphrase', icon: KeyRound, onSelect: () => setChanging('passphrase') },
          { label: 'Erase my data', icon: Trash2, danger: true, onSelect: () => askToErase(vault) },
        ]}
      />
      {changing === 'models' && <ChangeModels workspace={workspace} onClose={close} />}
      {changing === 'passphrase' && (
        <ChangePassphrase change={(both) => call('personal.changePassphrase', { vault, ...both })} onClose={close} />
      )}
    </>
  )
}

function Locked(): ReactNode {
  const unlock = useAction('personal.unlock')
  const shown = useRoute('personal.identify', {}).data
  const askToErase = useErasure()
  return (
    <Unlock
      title="Your data is locked"
      action={{ ...unlock, mutate: (passphrase) => unlock.mutate({ passphrase }) }}
      extra={
        <Button variant="ghost" disabled={!shown} onClick={() => askToErase(shown!.vault)}>
          Forgot it? Erase and start again
        </Button>
      }
    >
      Unlock it to go on with all that was learned.
    </Unlock>
  )
}
