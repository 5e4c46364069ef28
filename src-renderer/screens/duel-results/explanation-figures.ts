import { sort } from 'd3'
import type { Explanation } from '../../../src-main/methods/types.ts'
import type { Figure } from '../../../src-main/figures/types.ts'

type Roles = Map<number, string>
type Explorer = NonNullable<Explanation['explorer']>

const mostRows = 10

/** `roles` names the personas of this step. `choosing` is false once the last duel is over. */
export function explanationFigures({ utility, explorer }: Explanation, roles: Roles, choosing: boolean): Figure[] {
  if (!explorer) return [utilityFigure(utility, roles)]
  return [choosing ? tradeOffFigure(explorer, roles) : utilityFigure(utility, roles), strengthFigure(explorer, roles)]
}

function tradeOffFigure({ gap, gain }: Explorer, roles: Roles): Figure {
  const [champion, challenger] = roles.keys()
  const rivals = [...gap.keys()].filter((persona) => persona !== champion)
  const ratio = (persona: number): number => gap[persona] ** 2 / gain[persona]
  const rank = rivals.filter((persona) => ratio(persona) < ratio(challenger)).length + 1
  const exception =
    ' It is not first when challengers are drawn at random, when a better pair had no verdict, or when this replay rounds differently.'
  return {
    kind: 'scatter',
    id: 'trade-off',
    title: 'Why this challenger',
    caption: `The rule picks the smallest gap² / gain: near the champion, and informative to duel. This challenger ranks ${rank} of ${rivals.length}.${rank > 1 ? exception : ''}`,
    xLabel: 'Gap to the champion (softmax utility)',
    yLabel: 'Information gain (largest = 1)',
    dots: gap.map((x, persona) => ({
      x,
      y: gain[persona],
      title: `Persona ${persona}`,
      series: 'Personas',
      label: roles.get(persona),
      selection: { persona },
    })),
  }
}

function strengthFigure({ strength, inherited }: Explorer, roles: Roles): Figure {
  const seen = [...strength.keys()].filter((persona) => strength[persona] !== 0 || inherited[persona] !== 0)
  const shown = leading(seen, strength, roles)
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

function utilityFigure(utility: number[], roles: Roles): Figure {
  return {
    kind: 'bars',
    id: 'utilities',
    title: 'Highest learned utilities',
    caption: `The leaders among ${utility.length} personas at this step, on the method's own scale.`,
    xLabel: 'Learned utility',
    yLabel: 'Persona',
    bars: leading([...utility.keys()], utility, roles).map((persona) => ({
      category: nameOf(persona, roles),
      series: 'Utility',
      value: utility[persona],
      selection: { persona },
    })),
  }
}

/** The highest, and always this step's own personas. */
function leading(personas: number[], values: number[], roles: Roles): number[] {
  const descending = (list: Iterable<number>): number[] => sort(list, (persona) => -values[persona])
  return descending([...new Set([...roles.keys(), ...descending(personas)])].slice(0, mostRows))
}

function nameOf(persona: number, roles: Roles): string {
  return roles.has(persona) ? `${roles.get(persona)} ${persona}` : `persona ${persona}`
}
