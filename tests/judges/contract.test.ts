import { describe, expect, test } from 'vitest'
import { createJudge, duelJudges, type DuelJudgeName } from '../../src-main/judges/index.ts'
import { judgings } from '../../src-main/judges/judging.ts'
import { rouge } from '../../src-main/metrics/rouge/rouge.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'

const [reference, unrelated] = ['the red house by the river', 'seven slow trains went past us']
const letterFor = (text: string) => (text.includes(`Response B:\n${reference}`) ? 'B' : 'A')

const cases = Object.entries(duelJudges).flatMap(([name, { usesModel }]) =>
  (usesModel ? judgings : (['text'] as const)).map((judging) => [name as DuelJudgeName, judging] as const),
)

describe.each(cases)('the judge %s, judging by %s', (name, judging) => {
  async function judgeWith(flip: number) {
    await useFakeServer({
      reply: ({ text }) => JSON.stringify({ closer: letterFor(text) }),
      tokens: ({ text }) => ({ A: 0.1, B: 0.1, [letterFor(text)]: 0.8 }),
    })
    const settings = {
      owner: 'a',
      model: fakeModels.judge,
      purpose: 'judge',
      judging,
      evidence: { reference },
      bothOrders: false,
    }
    return createJudge(
      { judge: name, flip },
      {
        stream: 'user',
        query: 0,
        rougeL: (text) => rouge(reference, text, { stem: true, tokenizer: 'unicode' }).rougeL.f,
        model: duelJudges[name].usesModel ? { gateway: openGateway(scratchLab()), settings } : undefined,
      },
    )
  }

  const flips: [number, string[]][] = [
    [0, ['first', 'second']],
    [1, ['second', 'first']],
  ]
  test.each('signal' in duelJudges[name] ? flips : [])(
    'prefers the reference on either side, unless verdicts are flipped (flip: %i)',
    async (flip, choices) => {
      const judge = await judgeWith(flip)
      const preferences = [
        await judge.compare({ round: 0, first: reference, second: unrelated }),
        await judge.compare({ round: 0, first: unrelated, second: reference }),
      ]
      expect(preferences.map(({ choice }) => choice)).toEqual(choices)
      const chances = preferences.filter((preference) => 'chance' in preference)
      expect(chances.filter(({ choice, chance }) => chance > 0.5 !== (choice === 'first'))).toEqual([])
    },
  )

  test('decides odd and equal texts, and gives the same for the same duel whatever it was asked before', async () => {
    const judge = await judgeWith(0)
    const duels = ['', '你好 🙂', '{{first}}', unrelated].map((first, round) => ({ round, first, second: unrelated }))
    const forwards = await Promise.all(duels.map((duel) => judge.compare(duel)))
    for (const { choice } of forwards) expect(['first', 'second', 'tie']).toContain(choice)
    for (const duel of duels.toReversed()) expect(await judge.compare(duel)).toEqual(forwards[duel.round])
  })
})
