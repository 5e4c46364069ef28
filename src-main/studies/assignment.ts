import { range } from 'd3'
import { randomFor, shuffled } from '../foundation/random.ts'
import type { NewQuery } from '../store/person.ts'
import type { Participant } from '../store/studies.ts'
import { blockCount, type Design } from './design.ts'

/**
 * Williams's balanced Latin square: each condition comes equally often in each place, and equally often straight after
 * each other one. An odd number of conditions needs the mirrored rows too.
 */
export function balancedOrders(count: number): number[][] {
  const first = range(count).map((place) => (place % 2 === 1 ? (place + 1) / 2 : (count - place / 2) % count))
  const rows = range(count).map((shift) => first.map((condition) => (condition + shift) % count))
  return count % 2 === 1 && count > 1 ? [...rows, ...rows.map((row) => row.toReversed())] : rows
}

/** The orders that one full cycle of participants covers. */
export function ordersOf({ assignment, conditions }: Design): number[][] {
  return assignment === 'within' ? balancedOrders(conditions.length) : conditions.map((_, index) => [index])
}

/** The conditions that a participant meets, in turn. Each cycle of slots holds every order once, in a seeded shuffle. */
export function assignedConditions(
  design: Design,
  { role, slot }: Pick<Participant, 'role' | 'slot'>,
): Design['conditions'] {
  const orders = ordersOf(design)
  const cycle = shuffled(orders, randomFor(design.seed, 'assignment', role, Math.floor(slot / orders.length)))
  return cycle[slot % orders.length].map((index) => design.conditions[index])
}

/**
 * Prompts are dealt to the places in the order, and so meet each condition equally often. None is shown twice: a naive
 * reply that came back would give itself away. The blind test mixes all conditions.
 */
export function queriesFor(design: Design, code: string): NewQuery[] {
  const blocks = blockCount(design)
  const dealt = (inputs: string[], phase: NewQuery['phase'], rounds: number) =>
    shuffled(
      inputs.map((input, index) => ({ block: index % blocks, phase, input, rounds })),
      randomFor(design.seed, code, phase),
    )
  return [
    ...dealt(design.prompts, 'adapt', design.rounds).sort((a, b) => a.block - b.block),
    ...dealt(design.testPrompts, 'test', 1),
  ]
}
