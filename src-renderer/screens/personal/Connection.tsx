import { Copy, KeyRound } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import type { AssistantStatus } from '../../../src-main/studies/assistant/assistant.ts'
import { useAction, useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Checkbox, NumberField, Select, TextField } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { notify, reportFailure } from '../../components/notices.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Failed, Loaded } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import type { Vault } from './open-vault.ts'

type Settings = AssistantStatus['settings']

export function Connection({ vault }: { vault: Vault }): ReactNode {
  const status = useRoute('assistant.status', { vault }, { poll: 2000 })
  return (
    <Loaded query={status}>
      {(latest) => (
        <div className="people-narrow">
          <Switch vault={vault} status={latest} />
          <Options vault={vault} settings={latest.settings} />
        </div>
      )}
    </Loaded>
  )
}

function Switch({ vault, status: { address, problem } }: { vault: Vault; status: AssistantStatus }): ReactNode {
  const configure = useAction('assistant.configure')
  const replace = useAction('assistant.replaceKey')
  async function askToReplace(): Promise<void> {
    const body = 'Every chat app that has the present key is refused until you give it the new one.'
    if (await askToConfirm({ title: 'Replace the key?', body, action: 'Replace key' }))
      await replace.mutateAsync({ vault })
  }
  return (
    <Card
      title={
        <span className="row">
          Use it from any chat app <Badge tone={address ? 'good' : 'neutral'}>{address ? 'On' : 'Off'}</Badge>
        </span>
      }
      description="It answers programs on this machine as you like to be answered, while Persona Lab is open and your data is unlocked."
      actions={
        <Button
          variant={address ? 'secondary' : 'primary'}
          busy={configure.isPending}
          onClick={() => configure.mutate({ vault, changes: { isOn: !address } }, { onError: reportFailure })}
        >
          {address ? 'Switch off' : 'Switch on'}
        </Button>
      }
    >
      {problem && <Callout tone="warning">{problem}</Callout>}
      {address ? (
        <>
          <p>Add an OpenAI-compatible connection to your chat app, and give it these.</p>
          <Copyable label="Address" value={address.url} />
          <Copyable label="Key" value={address.key}>
            <Button icon={KeyRound} onClick={() => askToReplace().catch(reportFailure)}>
              New key
            </Button>
          </Copyable>
          <Copyable label="Model" value={address.model} />
        </>
      ) : (
        <p className="muted">
          Switch it on to see its address and key. With no window, <code>persona-lab assistant</code> does the same.
        </p>
      )}
    </Card>
  )
}

function Copyable({ label, value, children }: { label: string; value: string; children?: ReactNode }): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  function copy(): void {
    // The app grants its page no permission, and navigator.clipboard needs one.
    input.current!.select()
    if (document.execCommand('copy')) notify(`Copied the ${label.toLowerCase()}.`)
  }
  return (
    <div className="personal-copy">
      <TextField ref={input} label={label} readOnly value={value} onChange={() => {}} />
      {children}
      <Button icon={Copy} aria-label={`Copy the ${label.toLowerCase()}`} onClick={copy} />
    </div>
  )
}

function Options({ vault, settings }: { vault: Vault; settings: Settings }): ReactNode {
  // Only what is changed here is sent, so that a change made in another window stays.
  const changes = useDraft<Partial<Settings>>(`assistant settings ${vault}`, {})
  const configure = useAction('assistant.configure')
  const shown = { ...settings, ...changes.value }
  const change = (more: Partial<Settings>): void => changes.set({ ...changes.value, ...more })
  const number = (key: 'port' | 'contextTokens' | 'replyTokens') => ({
    path: `changes.${key}`,
    placeholder: settings[key] ? String(settings[key]) : 'A free one',
    value: shown[key] === 0 && !(key in changes.value) ? undefined : shown[key],
    onChange: (value: number | undefined) => change({ [key]: value }),
  })
  const counts = [...new Set([1, 2, 4, 8, shown.bestOf])].map((count) => ({
    value: String(count),
    label: count === 1 ? 'One, sent as it is written' : `The best of ${count}, after a wait`,
  }))
  return (
    <Card title="Settings">
      <Form
        className="stack"
        error={configure.error}
        onSubmit={() => configure.mutate({ vault, changes: changes.value }, { onSuccess: changes.discard })}
      >
        <Checkbox
          label="Keep some of my requests for comparisons"
          hint="Up to 20 wait in your encrypted data, each with the last few messages before it. Without this, nothing that a chat app sends is stored, and turning it off deletes those that wait."
          checked={shown.keepsRequests}
          onChange={(keepsRequests) => change({ keepsRequests })}
        />
        <div className="people-fields">
          <Select
            label="Replies to a request"
            options={counts}
            value={String(shown.bestOf)}
            onChange={(count) => change({ bestOf: Number(count) })}
          />
          <NumberField
            label="Context window (tokens)"
            hint="A wider one takes more memory."
            {...number('contextTokens')}
          />
          <NumberField
            label="Longest reply (tokens)"
            hint="Unless the chat app sets its own."
            {...number('replyTokens')}
          />
          <NumberField label="Port" {...number('port')} />
        </div>
        <Failed error={configure.error} quiet />
        <div className="row">
          <Button type="submit" busy={configure.isPending} disabled={!changes.isEdited}>
            Save settings
          </Button>
        </div>
      </Form>
    </Card>
  )
}
