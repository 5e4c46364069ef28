// Runs of duels whose scores are given, not played: for checking analyses, and for scale.
import { range } from 'd3'
import { hashOf } from '../../src-main/foundation/hash.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import { unit } from '../../src-main/foundation/vectors.ts'
import { metrics } from '../../src-main/metrics/index.ts'
import type { Database } from '../../src-main/store/database.ts'
import { insertRun, type NewRun } from '../../src-main/store/runs.ts'
import { saveResponses, saveSubject } from '../../src-main/store/subjects.ts'
import { finishTrial, joinRun, saveRounds, saveTrial, type Answer } from '../../src-main/store/trials.ts'

/** A ROUGE-L score, null for a failure, or the fields and scores that matter. */
type GivenAnswer = number | null | (Partial<Answer> & Answer['scores'])

export function storeRun(db: Database, labels: string[], changes: Partial<NewRun> = {}) {
  return insertRun(db, {
    id: 'given',
    identity: 'given',
    kind: 'duels',
    name: 'Given scores',
    source: 'recorded',
    status: 'finished',
    spec: { methods: labels.map((label) => ({ label })), feedback: { judge: 'rouge', flip: 0 } },
    manifest: { data: [], models: {}, prompts: {}, versions: {}, departures: [], warnings: [] },
    ...changes,
  })
}

/** `given` is by label, then seed, then query. A label's first word is its method. */
export function storeUser(
  db: Database,
  { run = 'given', condition = '', dataset = 'news', user = 'u', personas = 4, dimensions = 4, rounds = 2 },
  given: Record<string, GivenAnswer[][]>,
) {
  const id = hashOf(run, condition, dataset, user)
  const random = randomFor(id)
  const embedding = () => unit(new Float32Array(dimensions).map(() => random() - 0.1))
  const queries = range(Object.values(given)[0][0].length).map((query) => ({
    input: `Query ${query + 1} of ${user}`,
    embedding: embedding(),
    reference: `Reference ${query + 1} of ${user}`,
    referenceSource: 'data' as const,
    responseSet: hashOf(id, query),
  }))
  const members = range(personas).map((persona) => ({
    text: `Persona ${persona}. `.repeat(90),
    embedding: embedding(),
  }))
  const pool = { id, owner: id, cause: null, keywords: [], personas: members }

  db.transaction(() => {
    saveSubject(db, { id, owner: id, name: user, pool, history: [], queries })
    const texts = new Map(range(Math.min(personas, 30)).map((persona) => [persona, `Response ${persona}. `.repeat(20)]))
    for (const { responseSet } of queries) saveResponses(db, id, responseSet, texts)
    const trials = Object.entries(given).flatMap(([label, seeds]) =>
      seeds.map((answers, index) => {
        const trial = {
          id: hashOf(id, label, index),
          subjectId: id,
          method: label.split(' ')[0],
          options: {},
          seed: index + 1,
          rounds,
        }
        const duels = ['naive', 'oracle'].includes(trial.method) ? 0 : rounds
        saveTrial(db, trial)
        for (const query of queries.keys())
          saveRounds(
            db,
            trial.id,
            query,
            range(duels).map((round) => duelOf(round, query, texts.size)),
          )
        const returned = (query: number) => duelOf(rounds - 1, query, texts.size).returned
        finishTrial(
          db,
          trial.id,
          answers.map((answer, query) => answerOf(answer, rounds, duels, returned(query))),
          null,
        )
        return { ...trial, label }
      }),
    )
    joinRun(db, run, { condition, dataset, user }, trials)
  }).immediate()
}

/** Each challenger is the next persona, and wins. */
function duelOf(round: number, query: number, personas: number) {
  const challenger = (query + round + 1) % personas
  return {
    round,
    champion: (query + round) % personas,
    challenger,
    championFirst: true,
    verdict: 'challenger' as const,
    cause: null,
    returned: challenger,
    algorithmMilliseconds: 1,
    judgeMilliseconds: 0,
  }
}

function answerOf(given: GivenAnswer, rounds: number, duels: number, persona: number): Answer {
  const fields = typeof given === 'number' ? { rougeL: given } : (given ?? { cause: 'The reply was cut off.' })
  const rougeL = fields.rougeL ?? null
  const all = { rouge1: rougeL, rougeLUnstemmed: rougeL, rouge1Unstemmed: rougeL, bestSeen: rougeL, ...fields }
  return {
    cause: null,
    persona: given === null ? null : persona,
    text: null,
    scores: Object.fromEntries(
      metrics.flatMap(({ name }) => (typeof all[name] === 'number' ? [[name, all[name]]] : [])),
    ),
    winCause: null,
    byRound: Array(rounds).fill(rougeL),
    generations: duels + 1,
    duels,
    undecided: 0,
    algorithmMilliseconds: duels,
    modelMilliseconds: null,
    ...fields,
  }
}
