// A verdict that a coin decided, or that noise reversed, must not pass for a win.
import { Coins, Shuffle, Trophy } from 'lucide-react'
import type { ReactNode } from 'react'
import type { QueryView } from '../../../src-main/experiments/duels/inspector/inspection.ts'
import { formatNumber } from '../../../src-main/figures/format.ts'
import { Badge } from '../../components/Badge.tsx'
import { Callout } from '../../components/Callout.tsx'

type Round = QueryView['rounds'][number]

const outcomes = {
  champion: { outcome: 'held', hint: 'The champion won' },
  challenger: { outcome: 'upset', hint: 'The challenger won' },
  tie: { outcome: 'tie', hint: 'Half a win each' },
  none: { outcome: 'none', hint: 'No verdict' },
}

export function outcomeOf({ verdict, byCoin, reversed }: Round): { outcome: string; hint: string } {
  if (byCoin) return { outcome: 'coin', hint: `A coin gave it to the ${verdict}` }
  return reversed ? { outcome: 'reversed', hint: `Noise gave it to the ${verdict}` } : outcomes[verdict]
}

export function VerdictBadge({ round, role }: { round: Round; role: 'champion' | 'challenger' }): ReactNode {
  const { verdict, byCoin, reversed } = round
  if (verdict === 'tie') return <Badge>Tie</Badge>
  if (verdict === 'none') return null
  if (verdict !== role) return reversed && !byCoin && <Badge>The judge’s choice</Badge>
  const [Icon, label] = byCoin ? [Coins, 'Picked by a coin'] : reversed ? [Shuffle, 'Picked by noise'] : [Trophy, 'Won']
  return (
    <Badge tone={byCoin || reversed ? 'warning' : 'good'}>
      <Icon /> {label}
    </Badge>
  )
}

export function VerdictNote({
  round: { verdict, byCoin, reversed, chance, cause },
  judgedByModel,
}: {
  round: Round
  judgedByModel: boolean
}): ReactNode {
  if (verdict === 'none') return <Callout tone="warning">No verdict: {cause}</Callout>
  const told = `The method was told that the ${verdict} won.`
  const notes = [
    chance !== null &&
      `The judge gave the champion a chance of ${formatNumber(reversed ? 1 - chance : chance, 'percent')}${judgedByModel ? ', over both orders' : ''}.`,
    byCoin
      ? `Both responses have the same ROUGE-L, so a coin decided. ${told}`
      : reversed && `This run reverses some verdicts at random, and it reversed this one. ${told}`,
  ].filter(Boolean)
  return notes.length > 0 && <p className="muted">{notes.join(' ')}</p>
}
