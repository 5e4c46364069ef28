import { FileUp } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { ChatPreview, PreviewEntry } from '../../../src-main/datasets/chat-exports/preview.ts'
import type { HistoryEntry } from '../../../src-main/datasets/types.ts'
import { counted } from '../../../src-main/figures/format.ts'
import { call } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Checkbox } from '../../components/fields.tsx'
import { Failed } from '../../components/states.tsx'
import { pickFile } from '../../host.ts'
import { Turns } from './Turns.tsx'

/** Reads an export and shows what would be kept. Nothing is stored here: `onKeep` gets the very entries that were shown. */
export function ChatImport({ onKeep }: { onKeep: (entries: PreviewEntry[]) => unknown }): ReactNode {
  const [preview, setPreview] = useState<ChatPreview>()
  const [state, setState] = useState<{ isBusy?: boolean; error?: unknown }>({})

  // Not through the query cache, so that the chats leave the page's memory with this component.
  async function attempt(act: () => Promise<ChatPreview | undefined>): Promise<void> {
    setState({ isBusy: true })
    try {
      setPreview(await act())
      setState({})
    } catch (error) {
      setState({ error })
    }
  }
  async function read(): Promise<ChatPreview | undefined> {
    const path = await pickFile({ title: 'Import chats', extensions: ['zip', 'json'] })
    return path ? call('assistant.previewChats', { path }) : undefined
  }
  return (
    <>
      {preview ? (
        <Preview
          preview={preview}
          isBusy={state.isBusy}
          onKeep={(entries) => attempt(async () => void (await onKeep(entries)))}
          onCancel={() => setPreview(undefined)}
        />
      ) : (
        <div className="row">
          <Button icon={FileUp} busy={state.isBusy} onClick={() => attempt(read)}>
            Choose an export
          </Button>
          <span className="muted">ChatGPT's ZIP archive, or the JSON file of Open WebUI's Export Chats.</span>
        </div>
      )}
      <Failed error={state.error} />
    </>
  )
}

interface PreviewProps {
  preview: ChatPreview
  isBusy?: boolean
  onKeep(entries: PreviewEntry[]): void
  onCancel(): void
}

function Preview({
  preview: { apps, kept, found, leftOut, shortened },
  isBusy,
  onKeep,
  onCancel,
}: PreviewProps): ReactNode {
  const [dropped, setDropped] = useState<number[]>([])
  const entries = kept.flatMap((conversation, index) => (dropped.includes(index) ? [] : conversation.entries))
  const notes = [
    leftOut.ratedDown > 0 && `Replies that you rated down, and that are left out: ${leftOut.ratedDown}.`,
    leftOut.unreadable > 0 && `Items that are no conversation, and are left out: ${leftOut.unreadable}.`,
    shortened > 0 && `Long exchanges that are shortened: ${shortened}.`,
  ]
  return (
    <>
      <p>
        <strong>
          This export from {apps.join(' and ')} has {counted(found.exchanges, 'exchange')} in{' '}
          {counted(found.conversations, 'conversation')}.
        </strong>{' '}
        Below is all that will be kept: the text of the first exchanges in the latest conversations, without titles,
        dates or files. {notes.filter(Boolean).join(' ')}
      </p>
      <ul className="personal-list personal-scroll" aria-label="What will be kept">
        {kept.map(({ title, date, entries: own }, index) => (
          <li key={index}>
            <details>
              <summary className="truncate">{title || own[0].input}</summary>
              <Exchanges entries={own} />
            </details>
            <span className="muted small number">
              {[counted(own.length, 'exchange'), date].filter(Boolean).join(' · ')}
            </span>
            <Checkbox
              label={
                <>
                  Keep<span className="visually-hidden"> {title}</span>
                </>
              }
              checked={!dropped.includes(index)}
              onChange={(keeps) => setDropped(keeps ? dropped.filter((each) => each !== index) : [...dropped, index])}
            />
          </li>
        ))}
      </ul>
      <div className="row">
        <Button variant="primary" busy={isBusy} disabled={entries.length === 0} onClick={() => onKeep(entries)}>
          Keep {counted(entries.length, 'exchange')}
        </Button>
        <Button onClick={onCancel}>Keep nothing</Button>
      </div>
    </>
  )
}

export function Exchanges({ entries }: { entries: HistoryEntry[] }): ReactNode {
  const turns = entries.flatMap(({ input, output }) => [
    { role: 'user' as const, content: input },
    { role: 'assistant' as const, content: output },
  ])
  return <Turns turns={turns} />
}
