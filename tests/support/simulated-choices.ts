import { learnerOf, pairsPerRequest, type Learner, type Lesson } from '../../src-main/methods/scout/learner.ts'

/** A request, with each persona's reply to it and how much the person likes that reply. */
export interface Request {
  input: string
  replies: (string | null)[]
  liked: number[]
}

/** Puts pairs to a simulated person as the assistant does. */
export function learnerAfter(personas: Float32Array[], requests: Request[]): Learner {
  const lessons: Lesson[] = []
  const learn = (): Learner => learnerOf({ personas, history: [] }, lessons)
  for (const { input, replies, liked } of requests) {
    const learner = learn()
    const arms = learner.toRead()
    const lesson: Lesson = { input, replies: arms.map((arm) => ({ arm, text: replies[arm] })), duels: [] }
    for (let asked = 0; asked < pairsPerRequest; asked++) {
      const pair = learner.nextPair(lesson)
      if (!pair) break
      const lead = liked[pair.champion] - liked[pair.challenger]
      lesson.duels.push({ ...pair, verdict: lead === 0 ? 'tie' : lead > 0 ? 'champion' : 'challenger' })
    }
    lessons.push(lesson)
  }
  return learn()
}

/** The share of the pool's replies that this one beats, with ties as half. A random persona gets 0.5. */
export function rankOf({ liked }: Request, arm: number): number {
  return liked.reduce((total, other) => total + (Math.sign(liked[arm] - other) + 1) / 2, 0) / liked.length
}
