import { FileUp } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { PreviewEntry } from '../../../src-main/datasets/chat-exports/preview.ts'
import { counted } from '../../../src-main/figures/format.ts'
import { call, useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { NumberField, TextArea } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { Failed } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import { pickFile } from '../../host.ts'
import { ModelField } from '../people/ModelField.tsx'
import { useNewPassphrase } from '../people/passphrase.tsx'
import { useVaultDraft } from '../people/vault-draft.ts'
import { ChatImport } from './ChatImport.tsx'

interface Settings {
  generator?: string
  embedder?: string
  count?: number
  replyTokens?: number
}

export function Setup(): ReactNode {
  const stored = useRoute('personal.draft', { vault: null }, { version: 'setup' })
  const draft = useVaultDraft(stored.data ?? '', (text) => call('personal.saveDraft', { vault: null, text }))
  const writing = draft.value
  const [chats, setChats] = useState<PreviewEntry[]>([])
  const settings = useDraft<Settings>('personal setup', {})
  const { generator, embedder, count, replyTokens } = settings.value
  const field = <Key extends keyof Settings>(key: Key) => ({
    value: settings.value[key],
    onChange: (value: Settings[Key]) => settings.set({ ...settings.value, [key]: value }),
  })
  const { passphrase, fields } = useNewPassphrase()
  const read = useAction('personal.readWriting')
  const create = useAction('personal.create')

  async function importWriting(): Promise<void> {
    const path = await pickFile({ title: 'Import your writing', extensions: ['txt', 'md'] })
    if (path) read.mutate({ path }, { onSuccess: (text) => draft.set(`${writing}\n\n${text}`.trim()) })
  }

  const hasWriting = writing.trim() !== '' || chats.length > 0
  return (
    <Form
      className="people-narrow"
      error={create.error}
      onSubmit={() =>
        passphrase &&
        create.mutate(
          { passphrase, writing, chats, replyTokens, models: { generator, embedder }, personas: { count } },
          { onSuccess: settings.discard },
        )
      }
    >
      <Card
        title="Your writing"
        description="Optional. With some, the personas are built from it. With none, you start from a varied pool of model-written ones."
        actions={
          <Button icon={FileUp} busy={read.isPending} onClick={importWriting}>
            Import a text file
          </Button>
        }
      >
        <TextArea
          label="Your writing"
          hideLabel
          path="writing"
          hint={draft.warning}
          rows={7}
          placeholder="A few messages, notes or paragraphs in your own voice"
          value={writing}
          onChange={draft.set}
        />
        <Failed error={read.error} />
      </Card>
      <Card title="Your chats" description="Optional. They count as writing, and you see what is kept first.">
        {chats.length === 0 ? (
          <ChatImport onKeep={setChats} />
        ) : (
          <div className="row">
            <span>{counted(chats.length, 'exchange')} will be stored when you start.</span>
            <Button onClick={() => setChats([])}>Leave them out</Button>
          </div>
        )}
      </Card>
      <Card title="Models">
        <div className="people-fields">
          <ModelField label="Generator" role="generator" path="models.generator" {...field('generator')} />
          <ModelField label="Embedder" role="embedder" path="models.embedder" {...field('embedder')} />
          <NumberField
            label="Personas"
            placeholder={hasWriting ? '12' : '40'}
            min={2}
            max={hasWriting ? 400 : 40}
            path="personas.count"
            {...field('count')}
          />
          <NumberField
            label="Longest reply (tokens)"
            placeholder="256"
            min={4}
            max={1024}
            path="replyTokens"
            {...field('replyTokens')}
          />
        </div>
      </Card>
      <Card
        title="Privacy"
        description="Your writing, requests, replies and choices are stored encrypted under this passphrase. It cannot be recovered."
      >
        {fields}
      </Card>
      <Failed error={create.error} />
      <div className="row">
        <Button type="submit" variant="primary" busy={create.isPending} disabled={!passphrase}>
          {hasWriting ? 'Start from my writing' : 'Start with no writing'}
        </Button>
      </div>
    </Form>
  )
}
