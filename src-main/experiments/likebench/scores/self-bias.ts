// Whether a judge favours its own model, as seen from a second judge's scores of the same conversations.
import { isDeepStrictEqual } from 'node:util'
import type { Estimate } from '../../../figures/types.ts'
import { canonicalName } from '../../../models/ollama/client.ts'
import { holm, mean, stratifiedTest, within } from '../../../statistics/inference.ts'
import type { Database } from '../../../store/database.ts'
import { listRuns } from '../../../store/runs.ts'
import { haveSameConversations } from '../../../store/same-conversations.ts'
import { isControl, modelOf, settingOf, type AssistantSpec } from '../spec.ts'
import { loadResults, type Results } from './results.ts'
import { profileScores, spoilersOfRank, summarise } from './summary.ts'

export interface SelfBias {
  /** An assistant whose model is the judge's. */
  label: string
  judge: string
  otherJudge: string
  /** The run that holds the scores which this one lacks. */
  otherRun: string
  /** The spec's keys in which the two judges differ besides their models. What those change counts as self-bias too. */
  otherSettings: string[]
  /** Its likability and its place among the assistants, by its own model and by the other judge. Failures can rule out a place. */
  own: { likability: number | null; rank: number | null }
  other: { likability: number | null; rank: number | null }
  /** The assistants on other models that it is set against. */
  rivals: string[]
  /** Whether those are all on the other judge's model, whose own bias then adds to this one. */
  isMutual: boolean
  /** Its lead over the rivals by its own model, minus that by the other judge. A judge's leniency cancels. */
  bias: Estimate
  p: number | null
  adjustedP: number | null
}

/** Those that can change how far apart a judge puts the assistants. */
const scoringKeys = ['judging', 'rubrics', 'cohort.detail', 'thinking.judge']

const judgeOf = ({ spec }: Results): string => spec.models.judge
const ranked = ({ design }: Results): AssistantSpec[] => design.assistants.filter((spec) => !isControl(spec))
const isOf = (model: string, assistant: AssistantSpec): boolean =>
  canonicalName(modelOf(assistant)) === canonicalName(model)

/** Holds the run against the newest run of each other judge that scored the same conversations. */
export function selfBiasOf(db: Database, results: Results): SelfBias[] {
  const { run } = results
  if (run.status !== 'finished') return []
  const twins = listRuns(db)
    .filter(({ id, kind, status }) => id !== run.id && kind === run.kind && status === 'finished')
    .filter(({ id }) => haveSameConversations(db, run.id, id))
    .map((twin) => loadResults(db, twin))
  const byJudge = Map.groupBy(twins, (twin) => canonicalName(judgeOf(twin)))
  byJudge.delete(canonicalName(judgeOf(results)))
  const rows = [...byJudge.values()].flatMap(([twin]) =>
    [...biasOf(results, twin), ...biasOf(twin, results)].map((row) => ({ ...row, otherRun: twin.run.id })),
  )
  // Two assistants that are each other's only rival have one test between them.
  const testOf = ({ otherRun, label, rivals, isMutual }: (typeof rows)[number]): string =>
    JSON.stringify([otherRun, isMutual && rivals.length === 1 ? [label, ...rivals].sort() : label])
  const tests = new Map(rows.map((row) => [testOf(row), row.p]))
  const adjusted = holm([...tests.values()])
  return rows.map((row) => ({ ...row, adjustedP: adjusted[[...tests.keys()].indexOf(testOf(row))] }))
}

function biasOf(own: Results, other: Results): Omit<SelfBias, 'otherRun' | 'adjustedP'>[] {
  const assistants = ranked(own)
  const foreign = assistants.filter((spec) => !isOf(judgeOf(own), spec))
  const neutral = foreign.filter((spec) => !isOf(judgeOf(other), spec))
  const rivals = (neutral.length > 0 ? neutral : foreign).map(({ label }) => label)
  // Without a rival, a bias cannot be told from leniency.
  if (rivals.length === 0) return []
  const [ownScores, otherScores] = [own, other].map(
    ({ design, assistants }) => new Map(assistants.map((each) => [each.spec.label, profileScores(design, each)])),
  )
  const gap = (label: string, profile: string): number =>
    (ownScores.get(label)?.get(profile) ?? NaN) - (otherScores.get(label)?.get(profile) ?? NaN)
  function standing({ design, assistants: all }: Results, scores: typeof ownScores, label: string): SelfBias['own'] {
    const meanOf = (name: string): number | null => mean([...(scores.get(name)?.values() ?? [])])
    const likability = meanOf(label)
    const ahead = assistants.filter((each) => (meanOf(each.label) ?? 0) > likability! + 1e-12)
    const isRanked = spoilersOfRank(all.map((each) => summarise(design, each))).length === 0
    return { likability, rank: likability !== null && isRanked ? ahead.length + 1 : null }
  }
  return assistants
    .filter((spec) => isOf(judgeOf(own), spec))
    .map(({ label }) => {
      const leads = own.profiles.map(({ id }) =>
        rivals.reduce((lead, rival) => lead - gap(rival, id) / rivals.length, gap(label, id)),
      )
      const { difference, p } = stratifiedTest([leads.filter(Number.isFinite)])
      return {
        label,
        judge: judgeOf(own),
        otherJudge: judgeOf(other),
        otherSettings: scoringKeys.filter(
          (key) => !isDeepStrictEqual(settingOf(own.spec, key) || null, settingOf(other.spec, key) || null),
        ),
        own: standing(own, ownScores, label),
        other: standing(other, otherScores, label),
        rivals,
        isMutual: neutral.length === 0,
        bias: within(difference, [-8, 8]),
        p,
      }
    })
}

export function selfBiasWarnings(results: Results, biases: SelfBias[]): string[] {
  const judge = judgeOf(results)
  const own = ranked(results).filter((spec) => isOf(judge, spec))
  if (own.length === 0 || own.length === ranked(results).length) return []
  const measured = biases.filter((row) => row.judge === judge)
  if (measured.length === 0) {
    const labels = own.map(({ label }) => `"${label}"`).join(', ')
    return [
      `The judge scored its own model (${labels}) among others. To measure self-bias, score the run again with another judge.`,
    ]
  }
  return measured
    .filter(({ bias, adjustedP }) => bias.mean! > 0 && (adjustedP ?? 1) < 0.05)
    .map(
      ({ label, otherJudge }) =>
        `The judge favours "${label}", its own model, significantly more than ${otherJudge} does.`,
    )
}
