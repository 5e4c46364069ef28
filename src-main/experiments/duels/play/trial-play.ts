import { createJudge, usesModel } from '../../../judges/index.ts'
import type { Judge } from '../../../methods/types.ts'
import { thinkingTokensOf, withThinking } from '../../../models/thinking.ts'
import type { Gateway, Reply } from '../../../models/types.ts'
import type { Database } from '../../../store/database.ts'
import type { Subject } from '../../../store/subjects.ts'
import { finishTrial, readRounds, saveRounds, saveTrial, type Answer } from '../../../store/trials.ts'
import type { BankWorkers } from './bank-workers.ts'
import { playDirectly, type DirectPlay } from './direct-play.ts'
import { trialModels } from './method-models.ts'
import { judgeSettings } from './model-judge.ts'
import { startTrialDriver, streamOf, type TrialDriver } from './trial-driver.ts'
import { liveResponses, storedResponses } from './responses.ts'
import { failedAnswer, queryScoring, returnedBy, type Returned } from './scoring.ts'
import { isDuelling, type PlannedTrial, type TrialGroup } from './trial-groups.ts'

export interface PlayTools {
  db: Database
  gateway: Gateway
  workers: BankWorkers
  signal: AbortSignal
  /** Counts rounds as done. A query is worth its trial's `rounds`, whether or not all were played. */
  advance(rounds: number): void
}

/** Whether the duels need no model, and can be played in other processes. */
export function playsInWorkers(group: TrialGroup): boolean {
  return group.user.recorded !== undefined && !usesModel(group.condition.judge)
}

export async function playTrials(
  tools: PlayTools,
  group: TrialGroup,
  subject: Subject,
  trials: PlannedTrial[],
): Promise<void> {
  const { db, gateway } = tools
  db.transaction(() => trials.forEach((trial) => saveTrial(db, trial))).immediate()
  const plays = subject.queries.map(({ reference, embedding, responseSet }, query): DirectPlay | string => {
    if (subject.pool.cause !== null) return `persona pool: ${subject.pool.cause}`
    if (embedding.length === 0) return 'embedding: refused'
    if (reference === null) return 'the reference could not be written'
    const read = group.user.recorded
      ? storedResponses(db, responseSet)
      : liveResponses(db, gateway, group, subject, query)
    return { gateway, group, subject, query, read, scoring: queryScoring(gateway, group, subject, query, read) }
  })
  if (!playsInWorkers(group) || plays.some((play) => typeof play === 'string'))
    return playSideBySide(tools, group, subject, plays, trials)

  const user = {
    subject,
    tokenizer: group.source.tokenizer,
    responses: group.user.recorded!.queries.map(({ responses }) => responses),
  }
  await Promise.all(
    trials.map(async (trial) => {
      const { models, charged } = trialModels(gateway, group)
      const played = isDuelling(trial) ? await tools.workers.play(user, trial, models) : undefined
      const answers = await Promise.all(
        (plays as DirectPlay[]).map(async (play) => {
          const record = played?.records[play.query]
          const returned = await (record ? returnedBy(play.read, record) : playDirectly(play, trial))
          return play.scoring.answer(trial, charged(play.query, returned))
        }),
      )
      db.transaction(() => {
        played?.records.forEach(({ rounds }, query) => saveRounds(db, trial.id, query, rounds))
        finishTrial(db, trial.id, answers, played?.ranOn ?? null)
      }).immediate()
      tools.advance(trial.rounds * plays.length)
    }),
  )
}

/**
 * All trials play a query together, so that the server keeps its prefix cached and the gateway can group calls by
 * model. Scoring comes last, because the evaluator may be another model. A play that is a string is a failure's cause.
 */
async function playSideBySide(
  tools: PlayTools,
  group: TrialGroup,
  subject: Subject,
  plays: (DirectPlay | string)[],
  trials: PlannedTrial[],
): Promise<void> {
  const duelling = subject.pool.cause === null ? trials.filter(isDuelling) : []
  const drivers = new Map<PlannedTrial, TrialDriver>()
  const accounts = new Map(trials.map((trial) => [trial, trialModels(tools.gateway, group)]))
  for (const trial of duelling)
    drivers.set(trial, await startTrialDriver(subject, trial, accounts.get(trial)!.models, tools.signal))

  const returned = new Map(trials.map((trial): [PlannedTrial, Returned[]] => [trial, []]))
  for (const play of plays) {
    if (typeof play === 'string') {
      tools.advance(trials.length * trials[0].rounds)
      continue
    }
    await Promise.all(
      [...drivers].map(
        async ([trial, driver]) => (returned.get(trial)![play.query] = await playDuels(tools, play, trial, driver)),
      ),
    )
    for (const trial of trials.filter((candidate) => !drivers.has(candidate))) {
      returned.get(trial)![play.query] = await playDirectly(play, trial)
      tools.advance(trial.rounds)
    }
  }
  for (const driver of drivers.values()) driver.close()

  await Promise.all(
    trials.map(async (trial) => {
      const answers = plays.map(async (play): Promise<Answer> =>
        typeof play === 'string'
          ? failedAnswer(play, trial.rounds)
          : play.scoring.answer(trial, accounts.get(trial)!.charged(play.query, returned.get(trial)![play.query])),
      )
      finishTrial(tools.db, trial.id, await Promise.all(answers), drivers.get(trial)?.ranOn ?? null)
    }),
  )
}

async function playDuels(
  { db, signal, advance }: PlayTools,
  play: DirectPlay,
  trial: PlannedTrial,
  driver: TrialDriver,
): Promise<Returned> {
  const { query, read } = play
  const stored = readRounds(db, trial.id, query)
  const rounds = [...stored]
  let judgeMilliseconds = 0
  const record = await driver.play(query, {
    stored,
    judge: feedbackJudge(play, trial, signal, (reply) => (judgeMilliseconds += reply.milliseconds)),
    read: async (persona) => (await read(persona)).text,
    onRound(round) {
      rounds.push({ ...round, judgeMilliseconds })
      judgeMilliseconds = 0
      saveRounds(db, trial.id, query, rounds.slice(-1))
      advance(1)
      signal.throwIfAborted()
    },
  })
  advance(trial.rounds - (rounds.length - stored.length))
  return returnedBy(read, { ...record, rounds })
}

function feedbackJudge(
  { gateway, group, subject, query, scoring }: DirectPlay,
  trial: PlannedTrial,
  signal: AbortSignal,
  onReply: (reply: Reply) => void,
): Judge {
  const { input, reference } = subject.queries[query]
  const settings = {
    ...judgeSettings(group, query, reference!),
    purpose: 'judge',
    model: group.condition.models.judge!,
    bothOrders: trial.feedback.bothOrders,
    onReply,
  }
  const rougeL = (text: string): number => scoring.score(text).rougeL.f
  return createJudge(trial.feedback, {
    stream: streamOf(subject, trial),
    query,
    rougeL,
    model: { gateway: withThinking(gateway, thinkingTokensOf(group.spec.thinking, 'judge')), settings },
    own: { input, reference: reference!, signal },
  })
}
