import { FileUp } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { NumberField, TextArea } from '../../components/fields.tsx'
import { Failed } from '../../components/states.tsx'
import { pickFile } from '../../host.ts'
import { ModelField } from '../people/ModelField.tsx'
import { useNewPassphrase } from '../people/passphrase.tsx'

export function Setup(): ReactNode {
  const [writing, setWriting] = useState('')
  const [generator, setGenerator] = useState<string>()
  const [embedder, setEmbedder] = useState<string>()
  const [count, setCount] = useState<number>()
  const [replyTokens, setReplyTokens] = useState<number>()
  const { passphrase, fields } = useNewPassphrase()
  const read = useAction('personal.readWriting')
  const create = useAction('personal.create')

  async function importWriting(): Promise<void> {
    const path = await pickFile({ title: 'Import your writing', extensions: ['txt', 'md'] })
    if (path) read.mutate({ path }, { onSuccess: (text) => setWriting((before) => `${before}\n\n${text}`.trim()) })
  }

  const hasWriting = writing.trim() !== ''
  return (
    <form
      className="people-narrow"
      onSubmit={(event) => {
        event.preventDefault()
        if (passphrase)
          create.mutate({ passphrase, writing, replyTokens, models: { generator, embedder }, personas: { count } })
      }}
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
          rows={7}
          placeholder="A few messages, notes or paragraphs in your own voice"
          value={writing}
          onChange={setWriting}
        />
        <Failed error={read.error} />
      </Card>
      <Card title="Models">
        <div className="people-fields">
          <ModelField label="Generator" role="generator" value={generator} onChange={setGenerator} />
          <ModelField label="Embedder" role="embedder" value={embedder} onChange={setEmbedder} />
          <NumberField
            label="Personas"
            placeholder={hasWriting ? '12' : '40'}
            min={2}
            max={hasWriting ? 400 : 40}
            value={count}
            onChange={setCount}
          />
          <NumberField
            label="Longest reply (tokens)"
            placeholder="256"
            min={4}
            max={1024}
            value={replyTokens}
            onChange={setReplyTokens}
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
    </form>
  )
}
