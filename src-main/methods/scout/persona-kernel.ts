import { mean } from 'd3'
import { cached } from '../../foundation/cache.ts'
import { dot, unit } from '../../foundation/vectors.ts'
import type { Arm } from '../types.ts'

/** How alike personas are. The diagonal averages 1, and is larger for a persona that has many look-alikes. */
export interface PersonaKernel {
  diagonal: Float64Array
  row(arm: Arm): Float64Array
}

/** The pool is shuffled, so its first personas are a fair sample of it. */
const mostLandmarks = 256

/**
 * Two personas are alike if they resemble the same others. Unlike a plain cosine, this stresses the few directions in
 * which the pool varies most, and those are the ones that twenty readings can tell about.
 */
export function personaKernel(personas: Float32Array[]): PersonaKernel {
  // Rephrasings of one persona all point much the same way: what tells them apart is the rest.
  const centre = new Float64Array(personas[0].length)
  for (const persona of personas) for (let i = 0; i < centre.length; i++) centre[i] += persona[i] / personas.length
  const directions = personas.map((persona) => unit(persona.map((value, i) => value - centre[i])))
  const profiles = cosines(directions, directions.slice(0, mostLandmarks))
  const scale = mean(profiles, (profile) => dot(profile, profile)) || 1
  return {
    diagonal: Float64Array.from(profiles, (profile) => dot(profile, profile) / scale),
    row: cached(personas.length, (arm) =>
      Float64Array.from(profiles, (profile) => dot(profiles[arm], profile) / scale),
    ),
  }
}

function cosines(directions: Float32Array[], landmarks: Float32Array[]): Float32Array[] {
  return directions.map((direction) => Float32Array.from(landmarks, (landmark) => dot(direction, landmark)))
}
