// Each prompt depends on the replies before it, so a plan cannot look its calls up. What the store holds is judged by how
// far earlier runs took the same conversations.
import { cross, max } from 'd3'
import { hashOf } from '../../../foundation/hash.ts'
import type { LoadedModule } from '../../../foundation/modules/load.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import type { Gateway } from '../../../models/types.ts'
import { readMemory, readTurnOutcomes } from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import { listRuns, readRunDocument } from '../../../store/runs.ts'
import { builtIn, isExternal, usesEmbedder } from '../assistant-spec.ts'
import type { Profile } from '../cohort/schema.ts'
import type { Demand } from './demands.ts'
import { judgedSpec, readDesign, readProfiles, type Design } from '../design.ts'
import { checkPairs, judgeCheckDocument } from '../judge/check.ts'
import { likebenchPrompts } from '../prompts.ts'
import { judgeKeys, settingOf, type AssistantSpec, type LikeBenchSpec } from '../spec.ts'

/** The share of a demand's calls that the store will answer, from 0 to 1. */
export type StoredShare = (demand: Pick<Demand, 'purpose' | 'session'>) => number

export interface StoredWork {
  /** How many pairs of the judge check have been scored, from the first on. */
  checkedPairs: number
  of(assistant: AssistantSpec, profile: Profile, seed: number): StoredShare
  /** Notes turns whose calls are stored, though no run has them. */
  add(assistant: AssistantSpec, profile: Profile, seed: number, turns: Pick<Progress, 'played' | 'scored'>): void
}

/** How far an earlier run took one conversation. What another judge or another memory test did counts as not done. */
interface Progress {
  played: number
  scored: number
  isRecalled: boolean
  isChecked: boolean
}

type DigestOf = (model: string) => string | undefined

export async function storedWork(
  spec: LikeBenchSpec,
  {
    db,
    gateway,
    design,
    modules,
  }: { db: Database; gateway: Gateway; design: Design; modules: Map<string, LoadedModule> },
): Promise<StoredWork> {
  const digests = new Map<string, string>()
  const { user, judge, embedder } = spec.models
  const talkers = spec.assistants.flatMap((each) => [
    user,
    ...builtIn([each]).map(({ model }) => model),
    ...(usesEmbedder(each) ? [embedder] : []),
  ])
  for (const model of new Set([...talkers, judge])) digests.set(model, (await gateway.describe(model)).digest)
  const digestNow: DigestOf = (model) => digests.get(model)
  const prompts = Object.entries(likebenchPrompts(spec))
  const earlier = new Map<string, Progress[]>()
  let checkedPairs = 0

  for (const run of listRuns(db)) {
    const itsDesign = run.kind === 'likebench' && run.origin === 'local' && readDesign(db, run.id)
    if (!itsDesign) continue
    const its = judgedSpec(db, run)
    // An unfinished run of this very spec goes on with its own prompts.
    const resumes = run.status !== 'finished' && hashOf(its) === hashOf(spec)
    if (!resumes && prompts.some(([name, text]) => (run.manifest.prompts[name] ?? text) !== text)) continue
    const digestThen: DigestOf = (model) => run.manifest.models[model]?.digest
    const hashes = (run.manifest.files ?? []).flatMap(({ kind, hash }) => (kind === 'assistant' ? hash : []))
    const isThisRun =
      hashOf(its, hashes) ===
      hashOf(
        spec,
        [...modules.values()].map(({ hash }) => hash),
      )
    const hasSameJudge = judgeKey(its, digestThen) === judgeKey(spec, digestNow)
    if (hasSameJudge && readRunDocument(db, run.id, judgeCheckDocument))
      checkedPairs = Math.max(checkedPairs, checkPairs(its).length)
    const hasSameRecall =
      spec.rescore !== undefined || (itsDesign.sessions === design.sessions && its.maxFacts === spec.maxFacts)
    // To a plan that scores this run again, its conversations are known by its id.
    const played = spec.rescore === run.id ? { ...its, rescore: run.id } : its
    const outcomes = Map.groupBy(readTurnOutcomes(db, run.id), ({ assistant, profile, seed }) =>
      hashOf(assistant, profile, seed),
    )
    for (const profile of readProfiles(db, run.id)) {
      for (const [assistant, seed] of cross(itsDesign.assistants, itsDesign.seeds)) {
        const turns = outcomes.get(hashOf(assistant.label, profile.id, seed)) ?? []
        const memory = hasSameRecall
          ? readMemory(db, { runId: run.id, assistant: assistant.label, profile: profile.id, seed })
          : undefined
        // No other run gets an external assistant's replies, and this one keeps only its whole conversations.
        const isWhole = turns.length === itsDesign.sessions * itsDesign.turns && (!itsDesign.memory || memory)
        if (isExternal(assistant) && spec.rescore === undefined && !(isThisRun && isWhole)) continue
        const key = conversationKey(played, assistant, profile, seed, digestThen)
        earlier.set(key, [
          ...(earlier.get(key) ?? []),
          {
            played: turns.length,
            scored: hasSameJudge ? turns.filter(({ status }) => status !== 'pending').length : 0,
            isRecalled: memory !== undefined,
            isChecked: hasSameJudge && Boolean(memory?.checks),
          },
        ])
      }
    }
  }
  return {
    checkedPairs,
    add(assistant, profile, seed, turns) {
      const key = conversationKey(spec, assistant, profile, seed, digestNow)
      earlier.set(key, [...(earlier.get(key) ?? []), { ...turns, isRecalled: false, isChecked: false }])
    },
    of(assistant, profile, seed) {
      const found = earlier.get(conversationKey(spec, assistant, profile, seed, digestNow)) ?? []
      return (demand) => max(found, (progress) => shareOf(demand, progress, design.turns)) ?? 0
    },
  }
}

function shareOf({ purpose, session }: Parameters<StoredShare>[0], progress: Progress, turns: number): number {
  if (purpose === 'recall') return Number(progress.isRecalled)
  if (purpose === 'fact-check') return Number(progress.isChecked)
  const done = purpose.endsWith('scoring') ? progress.scored : progress.played
  return Math.max(0, Math.min(1, done / turns - (session - 1)))
}

/** All that decides what is said. Labels, the other assistants and the number of sessions play no part. */
function conversationKey(
  spec: LikeBenchSpec,
  assistant: AssistantSpec,
  profile: Profile,
  seed: number,
  digestOf: DigestOf,
): string {
  if (spec.rescore !== undefined || isExternal(assistant))
    return hashOf(spec.rescore ?? null, assistant.label, profile.id, seed)
  const { models, tokens, temperature } = spec
  return hashOf(
    profile,
    { ...assistant, label: null, model: digestOf(assistant.model) },
    [digestOf(models.user), seed, spec.turns, spec.cohort.detail, spec.outOfRole],
    [spec.contextTokens, spec.contextPolicy, tokens.message, tokens.reply, tokens.note],
    [temperature.user, temperature.assistant],
    (['user', 'assistant'] as const).map((role) => thinkingTokensOf(spec.thinking, role) ?? 0),
    [assistant.mode === 'duels' && spec.judging, usesEmbedder(assistant) && digestOf(models.embedder)],
  )
}

function judgeKey(spec: LikeBenchSpec, digestOf: DigestOf): string {
  return hashOf([
    digestOf(spec.models.judge),
    spec.contextTokens,
    spec.rubrics ?? null,
    spec.metrics ?? null,
    thinkingTokensOf(spec.thinking, 'judge') ?? 0,
    ...judgeKeys.map((key) => settingOf(spec, key)),
  ])
}
