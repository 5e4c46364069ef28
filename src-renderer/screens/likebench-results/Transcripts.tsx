import { range, sum, union } from 'd3'
import { EyeOff, MessagesSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ConversationEntry } from '../../../src-main/experiments/likebench/transcripts.ts'
import { counted, formatNumber } from '../../../src-main/figures/format.ts'
import { seriesStyles } from '../../../src-main/figures/palette.ts'
import { useRoute } from '../../api.ts'
import { LinkButton } from '../../components/Button.tsx'
import { Select, type Choice } from '../../components/fields.tsx'
import { FilterChips } from '../../components/FilterChips.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
import { useFilter, type Filter, type ScreenProps } from './address.ts'
import { revealInList, turnInView } from './reading-place.ts'
import { Transcript } from './Transcript.tsx'

const measures = {
  score: { title: 'Score', format: 'decimal' },
  accuracy: { title: 'Accuracy', format: 'percent' },
  correct: { title: 'Correct', format: 'count' },
  used: { title: 'Used', format: 'percent' },
} as const

export function Transcripts({ run, outline }: ScreenProps): ReactNode {
  const { text, choose } = useAddress()
  const filter = useFilter(outline)
  const query = useRoute('likebench.conversations', { run: run.id, ...filter }, { version: run.updatedAt })
  const styleOf = seriesStyles(outline.assistants)
  const measure = measures[filter.memory ? (filter.measure ?? 'accuracy') : 'score']
  return (
    <>
      <Filters run={run} outline={outline} filter={filter} />
      <Loaded query={query}>
        {(entries) => {
          if (entries.length === 0) {
            return (
              <Empty icon={MessagesSquare} title="No conversation here">
                Widen the filters, or wait for the run to play its first turn.
              </Empty>
            )
          }
          const ofProfile = entries.filter(({ profile }) => profile.id === text('profile'))
          const ofBoth = ofProfile.filter(({ assistant }) => assistant === (text('with') ?? assistant))
          const current =
            ofBoth.find(({ seed }) => String(seed) === text('seed')) ?? ofBoth.at(0) ?? ofProfile.at(0) ?? entries[0]
          return (
            <div className="like-browser">
              <p className="like-tally muted small" role="status">
                {tally(entries)}
              </p>
              <nav className="card like-list" aria-label="Conversations">
                <p className="like-list-heading muted small">
                  <span>Conversation</span> <span>{measure.title}</span>
                </p>
                {entries.map((entry) => (
                  <button
                    type="button"
                    key={JSON.stringify([entry.assistant, entry.profile.id, entry.seed])}
                    aria-current={entry === current || undefined}
                    ref={entry === current ? revealInList : undefined}
                    onClick={() =>
                      choose(
                        { profile: entry.profile.id, with: entry.assistant, seed: entry.seed, at: turnInView() },
                        { push: true },
                      )
                    }
                  >
                    <strong className="truncate">{entry.profile.name}</strong>
                    <span className="number">
                      {entry.value === null ? '–' : formatNumber(entry.value, measure.format)}
                    </span>
                    <span className="muted small truncate">
                      <span className="like-swatch" style={{ background: styleOf(entry.assistant).colour }} />
                      {entry.assistant}
                      {outline.seeds.length > 1 && `, seed ${entry.seed}`}
                    </span>
                  </button>
                ))}
              </nav>
              <Transcript
                run={run}
                outline={outline}
                assistant={current.assistant}
                profile={current.profile.id}
                seed={current.seed}
                filter={filter}
              />
            </div>
          )
        }}
      </Loaded>
    </>
  )
}

function tally(entries: ConversationEntry[]): string {
  const incidents = sum(entries, (entry) => entry.incidents)
  return [
    counted(entries.length, 'conversation'),
    counted(union(entries.map(({ profile }) => profile.id)).size, 'profile'),
    counted(
      sum(entries, ({ turns }) => turns),
      'turn',
    ),
    ...(incidents > 0 ? [counted(incidents, 'incident')] : []),
  ].join(' · ')
}

function Filters({ run, outline, filter }: ScreenProps & { filter: Filter }): ReactNode {
  const { choose } = useAddress()
  const picker = (key: keyof Filter, label: string, none: string, options: (string | Choice)[]): ReactNode => (
    <Select
      label={label}
      hideLabel
      value={String(filter[key] ?? '')}
      options={[{ value: '', label: none }, ...options]}
      onChange={(value) => choose({ [key]: value || undefined, ...(key === 'session' && { lastSession: undefined }) })}
    />
  )
  const narrowed = {
    lastSession: filter.lastSession && `To session ${filter.lastSession}`,
    turn: filter.turn && `Turn ${filter.turn}`,
    memory: filter.memory && `Memory: ${filter.memory} facts`,
    incident: filter.incident && `With ${filter.incident.replaceAll('-', ' ')}`,
    step: filter.incident && filter.step && `Call: ${filter.step.replaceAll('-', ' ')}`,
    paired: filter.against && `Paired with ${filter.against}`,
    among: filter.among && 'Complete and scored',
  }
  return (
    <div className="row like-filters">
      {picker('assistant', 'Assistant', 'All assistants', outline.assistants)}
      {picker('type', 'Profile type', 'Both types', ['social', 'anti-social'])}
      {picker(
        'metric',
        'Metric',
        'All metrics',
        outline.metrics.map(({ id, name }) => ({ value: id, label: name })),
      )}
      {picker(
        'session',
        'Session',
        'All sessions',
        range(1, outline.sessions + 1).map((at) => ({ value: String(at), label: `Session ${at}` })),
      )}
      {picker('order', 'Order', 'By profile', [
        { value: 'best', label: 'Best first' },
        { value: 'worst', label: 'Worst first' },
      ])}
      <FilterChips filters={narrowed} onRemove={(key) => choose({ [key]: undefined })} />
      {run.status === 'finished' && (
        <span className="push">
          <LinkButton variant="ghost" icon={EyeOff} href={`/reviews?run=${run.id}`}>
            Review blind
          </LinkButton>
        </span>
      )}
    </div>
  )
}
