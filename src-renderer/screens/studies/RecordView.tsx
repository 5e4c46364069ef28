import { groups } from 'd3'
import type { ReactNode } from 'react'
import { counted } from '../../../src-main/figures/format.ts'
import type { PairRecord } from '../../../src-main/studies/results/records.ts'
import { useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Card } from '../../components/Card.tsx'
import { Facts } from '../../components/Facts.tsx'
import { FilterChips } from '../../components/FilterChips.tsx'
import { Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
import type { Study } from './study.ts'

const pools = {
  shipped: 'The shipped pool',
  writing: 'Built from their writing',
  fallback: 'The shipped pool, since none could be built',
}

const phases: Record<string, string> = { adapt: 'Adapting', test: 'Blind test' }

/** The text behind one participant's numbers. */
export function RecordView({ study, code }: { study: Study; code: string }): ReactNode {
  const progress = `${study.roster.find((person) => person.code === code)?.finished} ${study.job?.status}`
  const { text, position, choose } = useAddress()
  const [condition, phase, round] = [text('condition'), text('phase'), position('round')]
  const filters = { condition, phase: phase && (phases[phase] ?? phase), round: round && `Round ${round}` }
  const isShown = (pair: PairRecord): boolean =>
    pair.condition === (condition ?? pair.condition) &&
    pair.phase === (phase ?? pair.phase) &&
    (!round || pair.round === round - 1)
  return (
    <Loaded query={useRoute('studies.record', { study: study.id, code }, { version: progress, keepPrevious: false })}>
      {(record) => {
        const { questions } = study.versions[record.version - 1].design
        const shown = record.pairs.filter(isShown)
        const queries = groups(shown, ({ query }) => query).map(([, pairs]) => pairs)
        const facts = {
          Role: record.profile ? `rehearsal, simulating profile ${record.profile}` : record.role,
          Conditions: record.conditions.join(' → '),
          ...(record.pool && { Personas: pools[record.pool] }),
          ...(record.writing && { Writing: <span className="prose">{record.writing}</span> }),
        }
        return (
          <>
            <Card title={<span className="people-code">{record.code}</span>}>
              <Facts facts={facts} />
              {record.answers.map((answer, index) => (
                <div key={index}>
                  <p className="muted">{questions[index].text}</p>
                  <p className="prose">{typeof answer === 'number' ? `${answer} of 5` : (answer ?? 'Not answered')}</p>
                </div>
              ))}
            </Card>
            <div className="row">
              <span className="muted" role="status">
                {counted(shown.length, 'pair')}
              </span>
              <FilterChips filters={filters} onRemove={(key) => choose({ [key]: undefined })} />
            </div>
            {queries.map((pairs) => (
              <Card
                key={pairs[0].query}
                title={pairs[0].request}
                description={`${phases[pairs[0].phase]} · ${pairs[0].condition}`}
              >
                {pairs.map((pair) => (
                  <PlayedPair key={pair.round} pair={pair} />
                ))}
              </Card>
            ))}
          </>
        )
      }}
    </Loaded>
  )
}

function PlayedPair({ pair }: { pair: PairRecord }): ReactNode {
  const [champion, challenger] = pair.phase === 'test' ? ['Adapted', 'Naive'] : ['Champion', 'Challenger']
  const notes = [
    pair.phase === 'adapt' && `Round ${pair.round + 1}`,
    pair.choice === null
      ? pair.showings === 0
        ? 'not shown'
        : 'the model gave no answer'
      : { left: 'chose the left', right: 'chose the right', tie: 'a tie', skip: 'skipped' }[pair.choice],
    pair.choiceMilliseconds !== null && `${(pair.choiceMilliseconds / 1000).toFixed(1)} s`,
    pair.judged && `model judge: ${pair.judged === 'tie' ? 'undecided' : pair.judged}`,
  ]
  return (
    <div className="studies-played">
      <p className="muted small">{notes.filter(Boolean).join(' · ')}</p>
      {(['left', 'right'] as const).map((side) => (
        <div key={side} className="people-bubble stack" data-chosen={pair.choice === side}>
          <div className="row">
            <strong className="small">{pair.championLeft === (side === 'left') ? champion : challenger}</strong>
            {pair.choice === side && <Badge tone="good">chosen</Badge>}
          </div>
          <p className="prose">{pair[side] ?? 'The reply failed.'}</p>
          {pair[`${side}Persona`] && (
            <details>
              <summary className="muted small">Persona</summary>
              <p className="prose small">{pair[`${side}Persona`]}</p>
            </details>
          )}
        </div>
      ))}
    </div>
  )
}
