import { LockKeyhole, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { queryClient, useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Menu } from '../../components/Menu.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Loaded } from '../../components/states.tsx'
import { Unlock } from '../people/passphrase.tsx'
import { Setup } from './Setup.tsx'
import { Workspace } from './Workspace.tsx'

export function Personal(): ReactNode {
  const view = useRoute(
    'personal.view',
    {},
    { poll: (latest) => latest?.state === 'open' && latest.scene.stage === 'waiting' && 20 },
  )
  const unlock = useAction('personal.unlock')
  const lock = useAction('personal.lock')
  const erase = useAction('personal.erase')
  // The page must forget the passphrase that it sent, too.
  const forget = { onSuccess: () => queryClient.getMutationCache().clear(), onError: reportFailure }

  async function askToErase(): Promise<void> {
    const body = 'Your writing, requests and choices are erased for good. Models that you created in Ollama stay there.'
    if (await askToConfirm({ title: 'Erase your data?', body, action: 'Erase', danger: true })) erase.mutate({}, forget)
  }

  const actions = view.data?.state === 'open' && (
    <>
      <Button icon={LockKeyhole} busy={lock.isPending} onClick={() => lock.mutate({}, forget)}>
        Lock
      </Button>
      <Menu label="More" items={[{ label: 'Erase my data', icon: Trash2, danger: true, onSelect: askToErase }]} />
    </>
  )
  return (
    <Page
      title="Personalise for me"
      description="Pick the better of two replies a few times, and the model learns how you like to be answered."
      actions={actions}
    >
      <Loaded query={view}>
        {(latest) => {
          if (latest.state === 'new') return <Setup />
          if (latest.state === 'open') return <Workspace workspace={latest} />
          return (
            <Unlock
              title="Your data is locked"
              action={{ ...unlock, mutate: (passphrase) => unlock.mutate({ passphrase }) }}
              extra={
                <Button variant="ghost" onClick={askToErase}>
                  Forgot it? Erase and start again
                </Button>
              }
            >
              Unlock it to go on with all that was learned.
            </Unlock>
          )
        }}
      </Loaded>
    </Page>
  )
}
