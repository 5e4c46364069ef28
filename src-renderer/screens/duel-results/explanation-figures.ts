import { rollup, sort, sum } from 'd3'
import type { QueryView } from '../../../src-main/experiments/duels/inspector/inspection.ts'
import { counted } from '../../../src-main/figures/format.ts'
import type { Figure } from '../../../src-main/figures/types.ts'
import type { Explanation, Reason, Reasons } from '../../../src-main/methods/types.ts'

type Role = keyof Reasons
type Explorer = NonNullable<Explanation['explorer']>

/** The personas of one step. */
export type Roles = [Role, number][]

const mostRows = 10

export const questions: Record<Role, string> = {
  champion: 'Why this champion',
  challenger: 'Why this challenger',
  returned: 'Why this response',
}

/** The candidates by the very score that the method chose by. */
export function reasonFigure(role: Role, chosen: number, rule: string, score: NonNullable<Reason['score']>): Figure {
  const { title, values, lowest } = score
  const candidates = [...values.keys()].filter((persona) => values[persona] !== null)
  const merit = (persona: number): number => (lowest ? -1 : 1) * values[persona]!
  const isCandidate = candidates.includes(chosen)
  const rank = candidates.filter((persona) => merit(persona) > merit(chosen)).length + 1
  const level = candidates.filter((persona) => persona !== chosen && merit(persona) === merit(chosen)).length
  const standing = [
    isCandidate
      ? `Persona ${chosen} ranks ${rank} of ${candidates.length}${level > 0 ? `, level with ${counted(level, 'other')}` : ''}.`
      : `Persona ${chosen} has no such score.`,
    isCandidate && rank > 1 && 'These scores come from a replay, which can round differently than the run did.',
  ]
  return {
    kind: 'bars',
    id: `why-${role}`,
    title: questions[role],
    caption: [rule, ...standing].filter(Boolean).join(' '),
    xLabel: title,
    yLabel: 'Persona',
    bars: leading(candidates, merit, isCandidate ? [[role, chosen]] : []).map((persona) => ({
      category: nameOf(persona, [[role, chosen]]),
      series: title,
      value: values[persona]!,
      selection: { persona },
    })),
  }
}

/** What the stored duels alone tell, for a method that is not replayed. */
export function recordFigure(earlier: QueryView['rounds'], roles: Roles): Figure {
  const shares = earlier.flatMap(({ verdict, ...pair }) =>
    (['champion', 'challenger'] as const).map((side) => ({
      persona: pair[side].persona!,
      share: verdict === 'tie' ? 0.5 : Number(verdict === side),
    })),
  )
  const wins = rollup(
    shares,
    (own) => sum(own, ({ share }) => share),
    ({ persona }) => persona,
  )
  const winsOf = (persona: number): number => wins.get(persona) ?? 0
  return {
    kind: 'bars',
    id: 'record',
    title: 'Duels won so far',
    caption: `The verdicts that the method was given in ${counted(earlier.length, 'duel')} on this query. A tie counts half.`,
    xLabel: 'Duels won',
    yLabel: 'Persona',
    bars: leading([...wins.keys()], winsOf, roles).map((persona) => ({
      category: nameOf(persona, roles),
      series: 'Duels won',
      value: winsOf(persona),
      selection: { persona },
    })),
  }
}

/** What ID-TAP's explorer held. After the last duel it has nothing more to choose. */
export function explorerFigures(explorer: Explorer, roles: Roles): Figure[] {
  return [...(roles.length > 1 ? [tradeOffFigure(explorer, roles)] : []), strengthFigure(explorer, roles)]
}

function tradeOffFigure({ gap, gain }: Explorer, roles: Roles): Figure {
  return {
    kind: 'scatter',
    id: 'trade-off',
    title: 'Gap against gain',
    caption: 'Each persona as a challenger. Those at the top left are near the champion, and informative to duel.',
    xLabel: 'Gap to the champion (softmax utility)',
    yLabel: 'Information gain (largest = 1)',
    dots: gap.map((x, persona) => ({
      x,
      y: gain[persona],
      title: `Persona ${persona}`,
      series: 'Personas',
      label: roleOf(persona, roles),
      selection: { persona },
    })),
  }
}

function strengthFigure({ strength, inherited }: Explorer, roles: Roles): Figure {
  const seen = [...strength.keys()].filter((persona) => strength[persona] !== 0 || inherited[persona] !== 0)
  const shown = leading(seen, (persona) => strength[persona], roles)
  return {
    kind: 'bars',
    id: 'strengths',
    title: 'Bradley-Terry strengths',
    caption: `${seen.length} personas have evidence${seen.length > shown.length ? '; the strongest are shown' : ''}. Inherited evidence comes from duels on similar earlier queries. A persona with none is at zero.`,
    xLabel: 'Log strength',
    yLabel: 'Persona',
    bars: shown.flatMap((persona) =>
      Object.entries({ 'All evidence': strength, 'Inherited alone': inherited }).map(([series, values]) => ({
        category: nameOf(persona, roles),
        series,
        value: values[persona],
        selection: { persona },
      })),
    ),
  }
}

/** The best, and always this step's own personas. */
function leading(personas: number[], merit: (persona: number) => number, roles: Roles): number[] {
  const descending = (list: number[]): number[] => sort(list, (persona) => -merit(persona))
  return descending([...new Set([...roles.map(([, persona]) => persona), ...descending(personas)])].slice(0, mostRows))
}

function roleOf(persona: number, roles: Roles): Role | undefined {
  return roles.find(([, holder]) => holder === persona)?.[0]
}

function nameOf(persona: number, roles: Roles): string {
  return `${roleOf(persona, roles) ?? 'persona'} ${persona}`
}
