import { isDeepStrictEqual } from 'node:util'
import { sort } from 'd3'
import { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import { fieldError } from '../../foundation/field-errors.ts'
import { templateOf } from '../../foundation/prompts.ts'
import { copyConversations } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import { listRunProfiles, readRunProfile, saveRunProfiles } from '../../store/run-profiles.ts'
import { findRun, getRun, readRunDocument, saveRunDocument, updateRun, type Run } from '../../store/runs.ts'
import { loadCohort } from './cohort/file.ts'
import { profileSchema, type Cohort, type Profile } from './cohort/schema.ts'
import { rescoreDepartures } from './departures.ts'
import { judgeSteps } from './play/speaker.ts'
import { assistantEntry, labelled, type AssistantSpec } from './assistant-spec.ts'
import { judgePrompts } from './prompts.ts'
import { likebenchSpec, settingOf, type judgeKeys, type LikeBenchSpec } from './spec.ts'

const designSchema = z.object({
  sessions: z.int().min(1).max(100),
  turns: z.int().min(1).max(50),
  seeds: z.array(z.int()).min(1).max(100),
  assistants: z.array(assistantEntry.transform((entry) => labelled(entry))),
  user: z.string(),
  memory: z.boolean(),
})

/** How a run's conversations came about. A run that scores them again inherits it. */
export type Design = z.output<typeof designSchema>

const documentName = 'likebench-design'
const inheritedDocument = 'likebench-inherited-spec'

export function likebenchRun(db: Database, id: string): Run {
  const run = getRun(db, id)
  if (run.kind !== 'likebench') throw new InputError(`"${run.name}" is not a LikeBench run.`)
  return run
}

/** Until a run has started, a module without a label goes by its file's name. */
export function designOf(spec: LikeBenchSpec, assistants = spec.assistants.map((entry) => labelled(entry))): Design {
  const { sessions, turns, seed, seeds = [seed], memory, models } = spec
  return { sessions, turns, seeds, assistants, memory, user: models.user }
}

/** Undefined until the run has started. */
export function readDesign(db: Database, runId: string): Design | undefined {
  return designSchema.optional().parse(readRunDocument(db, runId, documentName))
}

/** The spec that a run's judge works by: its own, with what it inherited from the run that it scores again. */
export function judgedSpec(db: Database, run: Run): LikeBenchSpec {
  return likebenchSpec.parse(readRunDocument(db, run.id, inheritedDocument) ?? run.spec)
}

export function readProfile(db: Database, runId: string, id: string): Profile {
  const profile = readRunProfile(db, runId, id)
  if (!profile) throw new InputError(`The run ${runId} has no profile "${id}".`)
  return profileSchema.parse(profile)
}

export function readProfiles(db: Database, runId: string): Profile[] {
  return listRunProfiles(db, runId).map(({ id }) => readProfile(db, runId, id))
}

/** The settings, design and profiles that a spec asks for: its own, or those of the run that it scores again. */
export async function resolveDesign(
  spec: LikeBenchSpec,
  db: Database,
  assistants: AssistantSpec[],
): Promise<{ spec: LikeBenchSpec; design: Design; profiles: Profile[] }> {
  if (spec.rescore === undefined) {
    return {
      spec,
      design: designOf(spec, assistants),
      profiles: selectProfiles(await loadCohort(spec.cohort.file), spec),
    }
  }
  const source = findRun(db, spec.rescore)
  if (source?.kind !== 'likebench') {
    throw new InputError(
      `rescore: this lab has no LikeBench run "${spec.rescore}". List its runs with "persona-lab runs".`,
    )
  }
  if (source.status !== 'finished') {
    throw new InputError(`rescore: the run ${source.id} is ${source.status}. Let it finish before scoring it again.`)
  }
  refuseChanges(spec, likebenchSpec.parse(source.spec))
  return {
    spec: { ...inheriting(spec, judgedSpec(db, source)), prompts: inheritedPrompts(db, spec, source) },
    design: readDesign(db, source.id)!,
    profiles: readProfiles(db, source.id),
  }
}

/** A key that was filled in after the spec was parsed, as in a form, is no longer left out. */
function inheriting(spec: LikeBenchSpec, source: LikeBenchSpec): LikeBenchSpec {
  const defaults = likebenchSpec.parse({ kind: spec.kind, rescore: spec.rescore })
  const from = (key: (typeof judgeKeys)[number]): LikeBenchSpec =>
    spec.inherit?.includes(key) && settingOf(spec, key) === settingOf(defaults, key) ? source : spec
  const { judging } = from('judging')
  return {
    ...spec,
    inherit: [],
    cohort: { detail: from('cohort.detail').cohort.detail },
    judging,
    thinking: judging === 'text' ? (spec.thinking ?? source.thinking) : undefined,
    rubrics: spec.rubrics ?? source.rubrics,
    metrics: spec.metrics ?? source.metrics,
    reasons: from('reasons').reasons,
    tokens: { ...spec.tokens, reason: from('tokens.reason').tokens.reason },
    temperature: { ...spec.temperature, judge: from('temperature.judge').temperature.judge },
    seed: from('seed').seed,
    contextPolicy: from('contextPolicy').contextPolicy,
  }
}

/** The texts of the judge's prompts that the source replaced, and those of the spec's own in their place. */
function inheritedPrompts(db: Database, spec: LikeBenchSpec, source: Run): LikeBenchSpec['prompts'] {
  const before = judgedSpec(db, source)
  const texts = judgePrompts(spec).flatMap((name) => {
    if (spec.prompts?.[name]) return [[name, templateOf(name)]]
    return before.prompts?.[name] ? [[name, promptsOfRescore(before)[name] ?? source.manifest.prompts[name]]] : []
  })
  // A prompt that the source replaced and did not use is not in its manifest.
  const known = texts.filter(([, text]) => text !== undefined)
  return known.length > 0 ? Object.fromEntries(known) : undefined
}

/** For `withPrompts`, given a `judgedSpec`. Any other run has all its prompts in its manifest. */
export function promptsOfRescore({ rescore, prompts }: LikeBenchSpec): Record<string, string> {
  const texts = Object.entries(prompts ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string')
  return rescore === undefined ? {} : Object.fromEntries(texts)
}

/** Scoring again cannot change the conversations. A key about them may be left out, or repeat the stored run's. */
function refuseChanges(spec: LikeBenchSpec, source: LikeBenchSpec): void {
  const fixed = ({ sessions, turns, seeds, memory, cohort }: LikeBenchSpec): Record<string, unknown> => ({
    sessions,
    turns,
    seeds,
    memory,
    'cohort.file': cohort.file,
    'cohort.profiles': cohort.profiles,
  })
  const allowed = [source, likebenchSpec.parse({ kind: spec.kind, rescore: spec.rescore })].map(fixed)
  for (const [key, value] of Object.entries(fixed(spec))) {
    if (allowed.some((other) => isDeepStrictEqual(other[key], value))) continue
    throw fieldError(
      key,
      'Scoring again cannot change how the conversations were played. Put this back as it was.',
      `${key}: "rescore" scores all of run ${spec.rescore} as it was played. Remove this key.`,
    )
  }
}

/** From here on the run needs neither the cohort file nor the run that it scores again. */
export function storeDesign(
  db: Database,
  runId: string,
  spec: LikeBenchSpec,
  design: Design,
  profiles: Profile[],
): void {
  db.transaction(() => {
    saveRunProfiles(db, runId, profiles)
    if (spec.rescore !== undefined) {
      copyConversations(db, spec.rescore, runId, judgeSteps)
      saveRunDocument(db, runId, inheritedDocument, spec)
      const source = getRun(db, spec.rescore)
      const departures = rescoreDepartures(spec, source, judgedSpec(db, source), design.user)
      updateRun(db, runId, { manifest: { ...getRun(db, runId).manifest, departures } })
    }
    saveRunDocument(db, runId, documentName, design)
  }).immediate()
}

/** A count takes the two types in turn, so that any number of profiles is balanced and starts with any smaller one. */
export function selectProfiles({ profiles }: Cohort, spec: LikeBenchSpec): Profile[] {
  const source = spec.cohort.file ?? 'the shipped cohort'
  const wanted = spec.cohort.profiles ?? profiles.length
  if (typeof wanted === 'number' && wanted > profiles.length) {
    throw fieldError(
      'cohort.profiles',
      `This cohort has ${profiles.length} profiles. Ask for fewer.`,
      `cohort.profiles is ${wanted}, but ${source} has ${profiles.length}. Ask for fewer.`,
    )
  }
  const byType = Map.groupBy(profiles, ({ type }) => type)
  const chosen =
    typeof wanted === 'number'
      ? sort(profiles, (profile) => byType.get(profile.type)!.indexOf(profile)).slice(0, wanted)
      : [...new Set(wanted)].map((id) => {
          const profile = profiles.find((candidate) => candidate.id === id)
          if (profile) return profile
          throw fieldError(
            'cohort.profiles',
            `This cohort has no profile "${id}". Its ids look like "${profiles[0].id}".`,
            `cohort.profiles: ${source} has no profile "${id}". Its ids look like "${profiles[0].id}".`,
          )
        })
  const short = chosen.find(({ priors }) => priors.length < spec.sessions)
  if (short) {
    throw fieldError(
      'sessions',
      `Profile ${short.id} has priors for ${short.priors.length} sessions. Give fewer, or generate a cohort with more.`,
      `sessions is ${spec.sessions}, but profile ${short.id} of ${source} has priors for ${short.priors.length}. Lower sessions, or generate a cohort with more.`,
    )
  }
  return chosen
}
