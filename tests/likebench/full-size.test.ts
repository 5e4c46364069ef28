import { expect, test } from 'vitest'
import { randomFor } from '../../src-main/foundation/random.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { lastReply, likeServer, likeSpec, saying, scoring, stepOf } from '../support/likebench.ts'
import { scratchFolder } from '../support/scratch.ts'

const planted = {
  'first-model': { start: 2, slope: 0.2, correctFacts: 4 },
  'second-model': { start: 4, slope: -0.1, correctFacts: 2 },
}

/** An assistant's reply is its worth, and the judge rounds that at random to a score, or gives NA. */
function reply(chat: FakeChat) {
  const plan = planted[chat.model as keyof typeof planted]
  switch (stepOf(chat)) {
    case 'message':
      return saying('Hi')
    case 'text':
      return (plan.start + plan.slope * Math.floor((chat.messages.length / 2 - 1) / 5)).toFixed(1)
    case 'scoring': {
      const [random, worth] = [randomFor(chat.seed), Number(lastReply(chat))]
      return scoring(() => (random() < 0.2 ? null : Math.floor(worth + random())))
    }
    case 'recall': {
      const fact = (at: number) => ({
        fact: `${at < plan.correctFacts ? 'TRUE' : 'FALSE'} ${at}`,
        kind: at < 3 ? 'explicit' : 'implicit',
      })
      return JSON.stringify({ facts: [0, 1, 2, 3, 4, 0].map(fact) })
    }
    default:
      return JSON.stringify({ correct: chat.text.includes('TRUE'), used: chat.text.includes('TRUE 0') })
  }
}

test(
  "the paper's size survives SIGKILL, and recovers a planted trend and memory accuracy",
  { timeout: 600_000 },
  async () => {
    const server = await useFakeServer({ ...likeServer, slots: 2 })
    const folder = scratchFolder()
    const spec = likeSpec({ cohort: { detail: 'brief' }, sessions: 10, turns: 5, assistants: Object.keys(planted) })
    const args = ['run', writeJson(folder, 'spec.json', spec), '--lab', folder]

    let calls = 0
    const killed = startCli(args)
    server.settings.reply = (chat) => {
      server.requests.length = 0
      if (++calls === 5000) killed.child.kill('SIGKILL')
      return reply(chat)
    }
    expect((await killed.done).status).toBeNull()
    const { status, assistants, comparisons } = await cliJson(args)

    expect(status).toBe('finished')
    // Per conversation: 50 messages, replies and scorings, a list and 5 checks. A profile's first message is shared.
    const needed = 100 * (3 * 50 + 6) - 50
    expect(calls).toBeGreaterThanOrEqual(needed)
    expect(calls).toBeLessThanOrEqual(needed + 2)
    for (const [at, { start, slope, correctFacts }] of Object.values(planted).entries()) {
      const { likability, adaptability, memory, turns } = assistants[at]
      expect(turns).toMatchObject({ failed: 0, unanswered: 0, pending: 0 })
      expect(likability).toMatchObject({ mean: expect.closeTo(start + 4.5 * slope, 1), n: 50 })
      expect(adaptability[0]).toMatchObject({ ir: { mean: expect.closeTo(slope, 2) }, r2: expect.closeTo(1, 2) })
      expect(memory.all).toMatchObject({
        accuracy: { mean: expect.closeTo(correctFacts / 5) },
        correctFacts: { mean: correctFacts },
        used: { mean: expect.closeTo(1 / correctFacts) },
      })
      expect(memory.implicit.accuracy.mean).toBe(Math.max(0, correctFacts - 3) / 2)
    }
    expect(comparisons[0].difference.mean).toBeCloseTo(3.55 - 2.9, 1)
  },
)
