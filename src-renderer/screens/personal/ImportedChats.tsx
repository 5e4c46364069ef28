import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import { useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Loaded } from '../../components/states.tsx'
import { ChatImport, Exchanges } from './ChatImport.tsx'
import type { Vault } from './open-vault.ts'

export function ImportedChats({ vault }: { vault: Vault }): ReactNode {
  const stored = useRoute('assistant.importedChats', { vault })
  const replace = useAction('assistant.importChats')
  async function askToRemove(): Promise<void> {
    const body =
      'They leave your history and the waiting comparisons. The personas, replies and choices that came from them stay, and may quote them, until you erase your data.'
    if (await askToConfirm({ title: 'Remove the imported chats?', body, action: 'Remove chats', danger: true }))
      await replace.mutateAsync({ vault, chats: [] })
  }
  return (
    <div className="people-narrow">
      <Card
        title="Import chats"
        description="Your earlier chats become your history, and their requests wait as comparisons. A new import replaces the last."
      >
        <ChatImport onKeep={(chats) => replace.mutateAsync({ vault, chats })} />
      </Card>
      <Loaded query={stored}>
        {(entries) =>
          entries.length > 0 && (
            <Card
              title={`${counted(entries.length, 'exchange')} in your history`}
              actions={
                <Button icon={Trash2} onClick={() => askToRemove().catch(reportFailure)}>
                  Remove
                </Button>
              }
            >
              <ul className="personal-list">
                {entries.map((entry, index) => (
                  <li key={index}>
                    <details>
                      <summary className="truncate">{entry.input || 'Your custom instructions'}</summary>
                      <Exchanges entries={[entry]} />
                    </details>
                  </li>
                ))}
              </ul>
            </Card>
          )
        }
      </Loaded>
    </div>
  )
}
