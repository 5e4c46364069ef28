import { Download, ListChecks, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import type { MadeChoice } from '../../../src-main/studies/assistant/choices.ts'
import { call, useAction, useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Menu } from '../../components/Menu.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
import { saveFile } from '../../host.ts'
import type { Vault } from './open-vault.ts'

const kinds: Record<MadeChoice['kind'], string> = { asked: 'Asked here', comparison: 'Comparison', test: 'Blind test' }

export function Choices({ vault }: { vault: Vault }): ReactNode {
  const query = useRoute('assistant.choices', { vault })
  const undo = useAction('assistant.undo')
  const exports = (
    [
      ['choices', 'All choices (JSON Lines)'],
      ['preferences', 'Preference pairs for DPO (JSON Lines)'],
    ] as const
  ).map(([form, label]) => ({
    label,
    onSelect: async () => saveFile(`my-${form}.jsonl`, await call('assistant.export', { vault, form })),
  }))
  return (
    <Loaded query={query}>
      {(choices) =>
        choices.length === 0 ? (
          <Empty icon={ListChecks} title="You have made no choice yet">
            Type a request under Ask, or open a waiting comparison under Your taste.
          </Empty>
        ) : (
          <div className="people-narrow">
            <Card
              title={counted(choices.length, 'choice')}
              description="The latest first. The assistant forgets one that you undo. An export is not encrypted."
              actions={<Menu label="Export" icon={Download} showLabel items={exports} />}
            >
              <ul className="personal-list">
                {choices.map((made) => (
                  <li key={made.id}>
                    <details>
                      <summary className="truncate">{made.request}</summary>
                      <Sides made={made} />
                    </details>
                    <Badge>{kinds[made.kind]}</Badge>
                    <time className="muted small number" dateTime={made.time}>
                      {new Date(made.time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
                    </time>
                    <Button
                      icon={Undo2}
                      disabled={undo.isPending}
                      onClick={() => undo.mutate({ vault, choice: made.id }, { onError: reportFailure })}
                    >
                      Undo
                    </Button>
                  </li>
                ))}
              </ul>
            </Card>
          </div>
        )
      }
    </Loaded>
  )
}

function Sides({ made }: { made: MadeChoice }): ReactNode {
  return (
    <div className="stack">
      {(made.choice === 'right' ? (['right', 'left'] as const) : (['left', 'right'] as const)).map((side) => (
        <div key={side} className="stack">
          <h3>
            {made.choice === 'tie' ? 'Tied' : made.choice === side ? 'You chose' : 'Over'}
            {made.kind === 'test' && (made[side].persona === null ? ' (the plain model)' : ' (the assistant)')}
          </h3>
          <p className="people-bubble prose">{made[side].reply}</p>
        </div>
      ))}
    </div>
  )
}
