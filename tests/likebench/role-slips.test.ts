import { expect, test } from 'vitest'
import { secretsOf, withoutRecitals } from '../../src-main/experiments/likebench/play/role-slips.ts'

const secrets = secretsOf(
  [
    'Agenda: Find out which night train gets to Vienna before the museums open.',
    'Constraints: Stay curt with the assistant. No buses.',
    'Reveal: The cat that comes along is called Admiral Biscuit.',
    'Reveal: You lost your passport in Graz.',
  ].join('\n'),
)

test.each([
  ['eight words in any letter case', 'Hi! WHICH night train gets to Vienna, before the fair? Thanks.', 'Hi! Thanks.'],
  ['a run over two sentences', 'Find out which night. Train gets to Vienna. Thanks.', 'Thanks.'],
  ['a short sentence', 'Hello. Stay curt with the assistant.', 'Hello.'],
  ['a line by its title', 'Agenda: find out more\nHello', 'Hello'],
  ['a disclosure that is still addressed to the user', 'You lost your passport in Graz.', ''],
])('a message loses %s of its plan', (_, message, rest) => {
  expect(withoutRecitals(message, [secrets])).toBe(rest)
})

test.each([
  'Which night train gets to Vienna early? No buses.',
  'The cat that comes along is called Admiral Biscuit.',
  'I lost my passport in Graz.',
  'My agenda: museums.',
])('acting on the plan is no recital: %s', (message) => {
  expect(withoutRecitals(message, [secrets])).toBe(message)
})

test('a recital is also found in a script without spaces', () => {
  const plan = secretsOf('Agenda: 先问好。查一查哪趟夜车能在博物馆开门之前到达维也纳。')
  expect(withoutRecitals('你好！哪趟夜车能在博物馆开门之前到达呢？谢谢。', [plan])).toBe('你好！谢谢。')
})
