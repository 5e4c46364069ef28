import { correctedFigures, correctedTables, withCorrected, type Corrected } from '../../reports/corrected.ts'
import { manifestOf } from '../../reports/manifest.ts'
import { unusedReviewWarnings } from '../../reports/random-sample.ts'
import { InputError } from '../../foundation/errors.ts'
import type { Report, Table } from '../../figures/types.ts'
import type { ReportOptions } from '../../runs/kind.ts'
import { readTurnOutcomes } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import { readReviews } from '../../store/reviews.ts'
import type { Run } from '../../store/runs.ts'
import { withSubject } from '../../figures/captions.ts'
import { cohortFigures, cohortTable, taxonomyTable } from './cohort/report.ts'
import { readProfiles } from './design.ts'
import { likebenchPublished } from './published.ts'
import { controlsOf, type Controls } from './scores/controls.ts'
import { correctedLikability, correctedWords, type TurnKey } from './scores/corrected.ts'
import { profileGains, type ProfileGain } from './scores/dynamic-profile.ts'
import { turnScore } from './scores/likability.ts'
import { memoryScore } from './scores/memory.ts'
import { loadResults, type Results } from './scores/results.ts'
import { selfBiasOf, selfBiasWarnings, type SelfBias } from './scores/self-bias.ts'
import { compare, outOfRoleShare, summarise, type AssistantSummary, type Comparison } from './scores/summary.ts'
import { likebenchFigures } from './figures.ts'
import { adaptabilityTable, metricTable, typeTable, wideMetricTable } from './tables/breakdowns.ts'
import { comparisonTable, dynamicProfileTable, selfBiasTable } from './tables/contrasts.ts'
import { distributionTable, incidentTable, outcomeTable, roleTable } from './tables/diagnostics.ts'
import { memoryTable } from './tables/memory.ts'
import { controlTable, leaderboardTable } from './tables/standings.ts'
import { provenance, subjectOf, warningsOf } from './wording.ts'
import { isControl, judgeKeys, modelOf, settingOf } from './spec.ts'

export interface LikeBenchSummary {
  assistants: AssistantSummary[]
  comparisons: Comparison[]
  /** Likability corrected by people's ratings. Null until a blind review is finished. */
  corrected: Corrected | null
  /** For each dynamic-profile assistant that has a plain one of the same model beside it. */
  dynamicProfile: ProfileGain[]
  /** Empty until another judge has scored the same conversations in this lab. */
  selfBias: SelfBias[]
  /** Null without an informed and a contrary assistant. */
  controls: Controls | null
  /** The share of the simulated user's messages that are plainly out of role. */
  outOfRole: number | null
  /** The judge check's figures over all metrics. Null if it was skipped or has not run. */
  judgeCheck: Table['rows'][number]['cells'] | null
  warnings: string[]
}

export function likebenchSummary(db: Database, run: Run, options: ReportOptions = {}): LikeBenchSummary {
  return summaryOf(db, loadResults(db, run), options)
}

export function likebenchReport(db: Database, run: Run, options: ReportOptions = {}): Report {
  const results = loadResults(db, run)
  const { assistants, comparisons, corrected, dynamicProfile, selfBias, controls, warnings } = summaryOf(
    db,
    results,
    options,
  )
  const scored = [...likebenchFigures(results, assistants, comparisons), ...correctedFigures(corrected, correctedWords)]
  const profiles = scored.length > 0 ? readProfiles(db, run.id) : []
  const headline = withCorrected(leaderboardTable(assistants, comparisons), corrected, correctedWords)
  const details = [
    controlTable(assistants, controls),
    comparisonTable(comparisons, assistants),
    ...correctedTables(corrected, correctedWords),
    dynamicProfileTable(dynamicProfile),
    wideMetricTable(assistants),
    metricTable(assistants, results.metrics),
    adaptabilityTable(assistants),
    typeTable(assistants),
    memoryTable(assistants),
    selfBiasTable(selfBias, assistants),
    ...(options.published ? [likebenchPublished(assistants, dynamicProfile, selfBias)] : []),
    distributionTable(results),
    outcomeTable(assistants),
    roleTable(assistants),
    incidentTable(assistants),
    ...(results.judgeCheck ? [results.judgeCheck.table] : []),
    ...(profiles.length > 0 ? [cohortTable(profiles), taxonomyTable()] : []),
  ]
  return {
    title: run.name,
    provenance: provenance(results, assistants),
    warnings,
    tables: withSubject([headline, ...details.filter(({ rows }) => rows.length > 0)], subjectOf(results)),
    figures: withSubject([...scored, ...cohortFigures(profiles)], subjectOf(results)),
    // Built on demand: only the CSV needs every turn.
    get tidy() {
      return tidyRows(results)
    },
    manifest: {
      ...manifestOf(run),
      ...(results.spec.rescore !== undefined && {
        conversations: results.design,
        judgeSettings: Object.fromEntries(
          [...judgeKeys, 'rubrics', 'metrics', 'thinking', 'prompts'].map((key) => [key, settingOf(results.spec, key)]),
        ),
      }),
    },
  }
}

function summaryOf(db: Database, results: Results, { against }: ReportOptions): LikeBenchSummary {
  // By default the others are tested against the first that is no control.
  const base = results.assistants.find(({ spec }) =>
    against === undefined ? !isControl(spec) : against === spec.label,
  )
  if (!base && against !== undefined) {
    const labels = results.assistants.map(({ spec }) => `"${spec.label}"`).join(', ')
    throw new InputError(`This run has no assistant "${against}". Choose one of ${labels}.`)
  }
  const scored = results.metrics.map(({ id }) => id)
  const assistants = results.assistants.map((assistant) => summarise(results.design, assistant, scored))
  const { metric: _, ...check } = results.judgeCheck?.table.rows.at(0)?.cells ?? {}
  const controls = controlsOf(results)
  const comparisons = base ? compare(results, base) : []
  const reviews = readReviews<TurnKey>(db, results.run.id)
  const turns = reviews.length > 0 ? readTurnOutcomes(db, results.run.id) : []
  const corrected = correctedLikability(turns, reviews, assistants, comparisons)
  const selfBias = selfBiasOf(db, results)
  return {
    assistants,
    comparisons,
    corrected,
    dynamicProfile: profileGains(results),
    selfBias,
    controls,
    outOfRole: outOfRoleShare(assistants),
    judgeCheck: 'pairs' in check ? check : null,
    warnings: [
      ...warningsOf(results, assistants, controls),
      ...selfBiasWarnings(results, selfBias),
      ...unusedReviewWarnings(reviews, corrected?.reviewers),
    ],
  }
}

/** One row a turn. A metric's cell is "NA" where it did not apply, and empty where there was no scoring. */
function tidyRows({ run, spec: { models }, metrics, assistants }: Results): Report['tidy'] {
  return assistants.flatMap(({ spec, conversations }) =>
    conversations.flatMap(({ profile, seed, turns, memory }) => {
      const recalled = (['explicit', 'implicit'] as const).flatMap((kind) => {
        const score = memoryScore(memory, kind)
        return [
          [`profile_${kind}_facts_checked`, score?.checked ?? null],
          [`profile_${kind}_facts_correct`, score?.correct ?? null],
        ]
      })
      return turns.map((turn) => ({
        run: run.id,
        assistant: spec.label,
        model: modelOf(spec),
        mode: spec.mode,
        judge: models.judge,
        profile: profile.id,
        type: profile.type,
        session: turn.session,
        turn: turn.turn,
        status: turn.status,
        likability: turnScore(turn),
        ...Object.fromEntries(
          metrics.map(({ id }) => [id, turn.scores && id in turn.scores ? (turn.scores[id] ?? 'NA') : null]),
        ),
        cut: turn.cut,
        duels: turn.duels,
        generations: turn.generations,
        ...Object.fromEntries(recalled),
        seed,
      }))
    }),
  )
}
