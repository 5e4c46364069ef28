import { expect, test } from 'vitest'
import { loadCohort } from '../../src-main/experiments/likebench/cohort/file.ts'
import { selectProfiles } from '../../src-main/experiments/likebench/design.ts'
import { likebenchSpec } from '../../src-main/experiments/likebench/spec.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'

const parse = (changes: object) => likebenchSpec.parse({ kind: 'likebench', assistants: ['a'], ...changes })

test("a spec defaults to the paper's size, with the user as judge, and reads its own output", () => {
  const spec = parse({
    assistants: ['a', { model: 'a', mode: 'dynamic-profile' }, { model: 'a', mode: 'duels', method: 'knockout' }],
    models: { user: 'u' },
  })
  expect(spec).toMatchObject({ sessions: 10, turns: 5, contextPolicy: 'refuse', models: { judge: 'u' } })
  expect(spec.assistants.map(({ label }) => label)).toEqual(['a', 'a + dynamic profile', 'a + knockout duels'])
  expect(likebenchSpec.parse(JSON.parse(JSON.stringify(spec)))).toEqual(spec)
})

test.each([
  [{ assistants: [] }, /assistants.*at least one/],
  [{ assistants: ['a', 'a'] }, /Two assistants are called "a"/],
  [{ rescore: 'abc' }, /Remove one of the two keys/],
  [{ sessions: 1, assistants: [{ model: 'a', mode: 'duels' }] }, /at least 2 sessions/],
  [{ assistants: [{ model: 'a', duelsPerSession: 3 }] }, /duelsPerSession/],
  [{ assistants: [{ model: 'a', mode: 'duel' }] }, /duels/],
  [{ sesions: 3 }, /"sessions"/],
])('%j is refused with its cause', (changes, message) => {
  expect(() => parseSpec({ kind: 'likebench', assistants: ['a'], ...changes }, 'The spec')).toThrow(message)
})

test('a count of profiles is balanced by type, whatever the order of the file', async () => {
  const { profiles } = await loadCohort()
  const grouped = { profiles: profiles.toSorted((a, b) => a.type.localeCompare(b.type)) }
  const chosen = selectProfiles(grouped, parse({ cohort: { profiles: 4 } }))
  expect(chosen.map(({ type }) => type)).toEqual(['anti-social', 'social', 'anti-social', 'social'])
})

test.each([
  [{ cohort: { profiles: 51 } }, /is 51, but the shipped cohort has 50/],
  [{ cohort: { profiles: ['p01', 'nobody'] } }, /no profile "nobody"/],
  [{ sessions: 11 }, /has priors for 10/],
])('%j asks for more than the cohort has', async (changes, message) => {
  const cohort = await loadCohort()
  expect(() => selectProfiles(cohort, parse(changes))).toThrow(message)
})
