// Simulated judges who go by the form of a text, and ignore the reference.
import { extent } from 'd3'
import type { Liking } from './bank-play.ts'

/** A third of the users each want about 25, 80 or 250 words. */
export const length = rescaled((text, user) => -Math.abs(Math.log(text.split(/\s+/).length / [25, 80, 250][user % 3])))

/** Half of the users want as many of the lines as possible to be list items, and half want long unbroken paragraphs. */
export const layout = rescaled((text, user) => {
  const lines = text.split('\n').filter((line) => line.trim() !== '')
  const items = lines.filter((line) => /^\s*(?:[-*•]|\d+[.)])\s/.test(line))
  return user % 2 === 0 ? items.length / (lines.length + 1) : Math.log1p(text.length / (lines.length || 1))
})

/** From 0 for the query's worst response in the pool to 1 for its best. */
export function rescaled(utility: (text: string, user: number) => number): Liking {
  return ({ user, responses }) => {
    const [low = 0, high = 0] = extent(responses, (response) => utility(response, user))
    return (response) => (utility(response, user) - low) / (high - low || 1)
  }
}
