import { counted } from '../../figures/format.ts'
import type { Report } from '../../figures/types.ts'
import { promptTemplates } from '../../foundation/prompts.ts'
import type { Lab } from '../../store/lab.ts'
import { listParticipants, listReceipts, type Role, type Study } from '../../store/studies.ts'
import { ordersOf } from '../assignment.ts'
import type { Design } from '../design.ts'
import { hasVault, readVault, type MasterKey } from '../privacy/vaults.ts'
import { getVersion } from '../registry.ts'
import { studyFigures } from './figures.ts'
import { recordOf, type ParticipantRecord } from './records.ts'
import { agreementTable, blindTestTable, choicesTable, comparisonTable, questionsTable } from './tables.ts'
import { tidyRows, type Disclosure } from './tidy.ts'

export interface ReportScope extends Disclosure {
  /** By default the latest that someone in this role has started. Versions are never pooled. */
  version?: number
  /** Roles are never pooled either. */
  role?: Role
}

const sources: Record<Role, string> = {
  participant: 'People judging live replies',
  pilot: 'Pilot participants, who are left out of the study’s results',
  rehearsal: 'Simulated: a model played LikeBench profiles, and no person took part',
}

export function studyReport(
  lab: Lab,
  masterKey: MasterKey,
  study: Study,
  { role = 'participant', ...scope }: ReportScope = {},
): Report {
  const everyone = listParticipants(lab.db, study.id)
  const latest = everyone.findLast((person) => person.role === role)?.version
  const { version, design, models } = getVersion(lab, study.id, scope.version ?? latest)
  const ofVersion = everyone.filter((person) => person.version === version)
  const started = ofVersion.filter((person) => person.role === role)
  const finished = started.filter((person) => person.finished)
  const missing = finished.filter(({ code }) => !hasVault(masterKey.folder, code))
  const records = finished
    .filter((person) => !missing.includes(person))
    .map((person) => readVault(masterKey, person.code, (db) => recordOf(db, person)))
    // In order of their random codes, because the order of arrival could be matched with a sign-in sheet.
    .toSorted((a, b) => a.code.localeCompare(b.code))
  const abandoned = started.filter((person) => person.abandoned).length
  const counts = {
    finished: records.length,
    unfinished: started.length - finished.length - abandoned,
    abandoned,
    withdrawn: listReceipts(lab.db, study.id).filter((receipt) => receipt.version === version && receipt.role === role)
      .length,
    pilots: ofVersion.filter((person) => person.role === 'pilot').length,
  }
  const leftOut = [
    `${counts.unfinished} unfinished`,
    ...(abandoned > 0 ? [`${abandoned} abandoned`] : []),
    `${counts.withdrawn} withdrawn`,
    ...(role === 'participant' ? [counted(counts.pilots, 'pilot')] : []),
  ]
  const wasJudged = records.some(({ pairs }) => pairs.some(({ judged }) => judged !== null))
  return {
    title: study.name,
    provenance: `${sources[role]}. Version ${version}, ${counts.finished} finished. Left out: ${leftOut.join(', ')}.`,
    warnings: [
      ...missing.map(
        ({ code }) =>
          `The files of ${code} are missing, so they are left out. Restore the files, or erase the participant.`,
      ),
      ...warningsOf(design, records, role),
    ],
    tables: [
      blindTestTable(design, records),
      ...[
        comparisonTable(design, records),
        choicesTable(design, records),
        ...(wasJudged ? [agreementTable(records)] : []),
        questionsTable(design, records),
      ].filter(({ rows }) => rows.length > 0),
    ],
    figures: studyFigures(design, records),
    tidy: tidyRows(design, records, scope),
    manifest: {
      study: study.id,
      version,
      role,
      participants: counts,
      includes: { text: scope.text ?? false, times: scope.times ?? false },
      design,
      models,
      prompts: Object.fromEntries(
        ['studies', 'responses', 'personas'].map((folder) => [folder, promptTemplates(folder)]),
      ),
    },
  }
}

function* warningsOf(design: Design, records: ParticipantRecord[], role: Role): Generator<string> {
  if (records.length === 0) return
  const tallies = Map.groupBy(records, ({ conditions }) => JSON.stringify(conditions))
  const orders = ordersOf(design).length
  if (role === 'participant' && [...tallies.values()].some(({ length }) => length * orders !== records.length)) {
    yield `The ${orders} assignments do not yet have equal numbers of finished participants, so the design is not fully counterbalanced.`
  }
  const fallbacks = records.filter(({ pool }) => pool === 'fallback').length
  if (fallbacks > 0)
    yield `For ${counted(fallbacks, 'participant')} the model could build no personas from the writing, and the shipped pool was used.`
  const unwritten = records.filter(({ pool }) => pool === 'shipped').length
  if (design.personas.source === 'writing' && unwritten > 0)
    yield `${counted(unwritten, 'participant')} gave no writing, and so had the shipped pool in place of personas of their own.`
  for (const [condition, pairs] of Map.groupBy(
    records.flatMap((record) => record.pairs),
    (pair) => pair.condition,
  )) {
    const failed = pairs.filter(({ choice }) => choice === null).length
    if (failed > 0)
      yield `Under ${condition}, ${failed} of ${counted(pairs.length, 'pair')} failed. Each spent a round and gave no choice, which may bias the comparison of conditions.`
  }
  const open = records
    .flatMap(({ pairs }) => pairs)
    .filter(({ choice, judged }) => choice !== null && choice !== 'skip' && judged === null).length
  if (open > 0)
    yield `The model judge has not been asked about ${counted(open, 'pair')}, so its agreement with them is not reported.`
}
