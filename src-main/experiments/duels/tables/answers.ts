import type { Report } from '../../../figures/types.ts'
import type { Database } from '../../../store/database.ts'
import { listUserAnswers } from '../../../store/results.ts'
import { naivePersona } from '../../../store/subjects.ts'
import { metricsOf } from '../scores/measures.ts'
import type { Results } from '../scores/results.ts'
import { normaliser } from '../scores/user-scores.ts'

/** One row per answer. The released columns keep their names and places, and any further metric follows under its own name. */
export function tidyRows(db: Database, { run, users }: Results): Report['tidy'] {
  return users.flatMap(({ condition, dataset, user }) => {
    const answers = listUserAnswers(db, run.id, { condition, dataset, user })
    const normalised = normaliser(answers)
    return answers.map((answer) => {
      const scores = Object.fromEntries(metricsOf(run).map(({ name }) => [name, answer.scores[name] ?? null]))
      const {
        rougeL,
        rouge1,
        rougeLUnstemmed,
        rouge1Unstemmed,
        similarity,
        winRate,
        bestSeen,
        oracle,
        cutShort,
        ...further
      } = scores
      return {
        run: run.id,
        source: run.source,
        condition,
        dataset,
        user,
        label: answer.label,
        method: answer.method,
        seed: answer.seed,
        query: answer.query + 1,
        status: answer.cause === null ? 'scored' : 'failed',
        cause: answer.cause,
        persona: answer.persona === naivePersona ? null : answer.persona,
        rouge_l: rougeL,
        normalised_rouge_l: normalised(answer),
        rouge_1: rouge1,
        rouge_l_unstemmed: rougeLUnstemmed,
        rouge_1_unstemmed: rouge1Unstemmed,
        similarity,
        win: winRate,
        win_cause: answer.winCause,
        best_seen: bestSeen,
        oracle,
        generations: answer.generations,
        duels: answer.duels,
        undecided: answer.undecided,
        algorithm_ms: answer.algorithmMilliseconds,
        model_ms: answer.modelMilliseconds,
        cut_short: cutShort,
        ...further,
      }
    })
  })
}
