import { Inbox, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import type { TasteView } from '../../../src-main/studies/assistant/assistant.ts'
import type { TestTally } from '../../../src-main/studies/assistant/choices.ts'
import type { OpenRequest } from '../../../src-main/studies/assistant/comparisons.ts'
import { useAction, useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { TextArea } from '../../components/fields.tsx'
import { Form } from '../../components/Form.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Progress } from '../../components/Progress.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { PairChooser } from '../people/PairChooser.tsx'
import type { Vault } from './open-vault.ts'
import { Turns } from './Turns.tsx'

interface Props {
  vault: Vault
  taste: TasteView
}

const onError = reportFailure
const percent = (share: number): string => `${Math.round(100 * share)}%`

export function Taste({ vault }: { vault: Vault }): ReactNode {
  const query = useRoute(
    'assistant.taste',
    { vault },
    { poll: (latest) => (latest?.open?.stage === 'writing' ? 250 : 2000) },
  )
  return (
    <Loaded query={query} label="Going through your choices…">
      {(taste) =>
        taste.open ? (
          <Comparison vault={vault} open={taste.open} problem={taste.problem} />
        ) : (
          <div className="people-narrow">
            {taste.hadNoPair && (
              <Callout>That request had no two replies to show: they were alike, or could not be written.</Callout>
            )}
            <Beliefs taste={taste} />
            <Waiting vault={vault} taste={taste} />
            <BlindTest vault={vault} taste={taste} />
          </div>
        )
      }
    </Loaded>
  )
}

function Beliefs({ taste: { choices, opinions, persona } }: Pick<Props, 'taste'>): ReactNode {
  return (
    <Card title="What it believes of your taste" description={`From ${counted(choices, 'choice')}.`}>
      {opinions.length > 0 ? (
        <ul className="personal-list">
          {opinions.map(({ trait, text, chance }) => (
            <li key={trait}>
              <span>{text}</span>
              <span className="muted small number">{percent(Math.min(chance, 0.99))} sure</span>
            </li>
          ))}
        </ul>
      ) : (
        <p className="muted">
          {choices > 0
            ? 'Your choices show no clear taste in length or layout yet.'
            : 'Nothing yet. Compare a request below, or type one under Ask.'}
        </p>
      )}
      {persona === null ? (
        <p className="muted">Until your first choice, the assistant answers as the plain model does.</p>
      ) : (
        <>
          <h3>The persona that it answers with</h3>
          <p className="people-bubble prose">{persona}</p>
        </>
      )}
    </Card>
  )
}

function Waiting({ vault, taste: { waiting, problem } }: Props): ReactNode {
  const compare = useAction('assistant.compare')
  const discard = useAction('assistant.discard')
  const [showsAll, showAll] = useState(false)
  const shown = showsAll ? waiting : waiting.slice(0, 5)
  return (
    <Card title="Waiting comparisons" description="They are all optional. Those that would teach it most come first.">
      {problem && <Callout tone="warning">{problem}</Callout>}
      {waiting.length === 0 ? (
        <Empty
          icon={Inbox}
          title="Nothing is waiting"
          action={
            <>
              <LinkButton href="/personal/assistant">Assistant settings</LinkButton>
              <LinkButton href="/personal/chats">Import chats</LinkButton>
            </>
          }
        >
          Requests come here from your chat apps, if you let the assistant keep them, and from chats that you import.
        </Empty>
      ) : (
        <ul className="personal-list">
          {shown.map(({ id, input, source, isReady }) => (
            <li key={id}>
              <span className="truncate" title={input}>
                {input}
              </span>
              {source === 'import' && <Badge>Imported</Badge>}
              {isReady && <Badge tone="good">Ready</Badge>}
              <Button onClick={() => compare.mutate({ vault, request: id }, { onError })}>Compare</Button>
              <Button
                variant="ghost"
                icon={Trash2}
                aria-label="Discard"
                onClick={() => discard.mutate({ vault, request: id }, { onError })}
              />
            </li>
          ))}
        </ul>
      )}
      {shown.length < waiting.length && (
        <div className="row">
          <Button onClick={() => showAll(true)}>Show all {waiting.length}</Button>
        </div>
      )}
    </Card>
  )
}

function BlindTest({ vault, taste: { waiting } }: Props): ReactNode {
  const [request, setRequest] = useState('')
  const tally = useRoute('assistant.tally', { vault })
  const test = useAction('assistant.test')
  return (
    <Card
      title="Blind test"
      description="One reply is the assistant's and one is the plain model's, and you are not told which. It learns nothing from these."
    >
      <Loaded query={tally}>{(latest) => <Tally {...latest} />}</Loaded>
      <Form className="stack" error={test.error} onSubmit={() => test.mutate({ vault, request })}>
        <TextArea
          label="Request for the blind test"
          hideLabel
          path="request"
          rows={2}
          placeholder="A request that it has not learned from"
          value={request}
          onChange={setRequest}
        />
        <Failed error={test.error} quiet />
        <div className="row">
          <Button type="submit" disabled={!request.trim()}>
            Test on this request
          </Button>
          <Button disabled={waiting.length === 0} onClick={() => test.mutate({ vault })}>
            Test on a waiting request
          </Button>
        </div>
      </Form>
    </Card>
  )
}

function Tally({ wins, ties, losses, share: { mean, low, high } }: TestTally): ReactNode {
  if (wins + ties + losses === 0) return null
  const verdict =
    low === null || high === null || (low <= 0.5 && high >= 0.5)
      ? 'That does not tell the two apart yet.'
      : `You seem to like ${low > 0.5 ? 'the assistant' : 'the plain model'} better.`
  return (
    <p>
      <strong>
        The assistant won {wins}, the plain model won {losses}, and {ties} tied.
      </strong>{' '}
      {mean !== null &&
        `Without ties, the assistant's share is ${percent(mean)} (95% interval ${percent(low!)} to ${percent(high!)}). `}
      {verdict}
    </p>
  )
}

function Comparison({ vault, open, problem }: { vault: Vault; open: OpenRequest; problem: string | null }): ReactNode {
  const choose = useAction('assistant.choose')
  const leave = useAction('assistant.leave')
  const retry = useAction('assistant.compare')
  const isTest = open.purpose === 'test'
  return (
    <>
      {open.earlier.length > 0 && (
        <details>
          <summary>Earlier in that conversation</summary>
          <Turns turns={open.earlier} />
        </details>
      )}
      <p className="people-request prose">{open.input}</p>
      <div className="row">
        <span className="muted">{isTest ? 'Blind test: which' : 'Which'} do you like better?</span>
        <Button className="push" busy={leave.isPending} onClick={() => leave.mutate({ vault }, { onError })}>
          {isTest ? 'Cancel this test' : 'Enough for now'}
        </Button>
      </div>
      {open.stage === 'pair' ? (
        <PairChooser
          key={open.pair}
          left={open.left}
          right={open.right}
          onChoose={(choice) => choose.mutateAsync({ vault, pair: open.pair, choice }, { onError })}
        />
      ) : problem ? (
        <Failed error={problem} onRetry={() => retry.mutate({ vault, request: open.id }, { onError })} />
      ) : (
        <Progress stage="Writing replies" done={open.done} total={open.total} />
      )}
    </>
  )
}
