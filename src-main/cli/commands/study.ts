import { Option, type Command } from 'commander'
import { reportFormats, type ReportFormat } from '../../reports/formats/formats.ts'
import { terminalTable } from '../../reports/formats/terminal.ts'
import type { Report, Table } from '../../figures/types.ts'
import { InputError } from '../../foundation/errors.ts'
import type { Lab } from '../../store/lab.ts'
import { listParticipants, listReceipts, listStudies, roles, type Role, type Study } from '../../store/studies.ts'
import { withdraw } from '../../studies/enrolment.ts'
import { judgeStudy } from '../../studies/judging.ts'
import { dataSheet } from '../../studies/privacy/data-sheet.ts'
import { hasMasterKey, vaultsFolder, unlockMasterKey, type MasterKey } from '../../studies/privacy/vaults.ts'
import { eraseStudy, getParticipant, getStudy, summarise } from '../../studies/registry.ts'
import { studyReport } from '../../studies/results/report.ts'
import type { CommandResult } from '../../runs/command-line.ts'
import { labAction } from '../command.ts'
import { readPassphrase } from '../passphrase.ts'
import { deliver, formatsOf, type OutputOptions } from '../report-output.ts'

interface DocumentOptions extends OutputOptions {
  designVersion?: number
}

interface ExportOptions extends DocumentOptions {
  role: Role
  withText?: boolean
  withTimes?: boolean
  judge?: boolean
}

const studyArgument = 'its id or name'

export function studyCommand(program: Command): void {
  const study = program
    .command('study')
    .description('list, export and erase studies with people')
    .addHelpText('after', '\nThe passphrase is asked for, or read from PERSONA_LAB_PASSPHRASE.')

  const list = study
    .command('list')
    .description("list the studies, or one study's participants and receipts")
    .argument('[study]', studyArgument)
  labAction(list, ({ lab, args: [reference] }) =>
    reference === undefined ? listAll(lab) : listOne(lab, getStudy(lab, reference)),
  )

  const exporting = withOutput(study.command('export').description("print or write a study's results"), reportFormats)
    .addOption(new Option('--role <role>', 'whose results').choices(roles).default('participant'))
    .option('--with-text', 'add what participants wrote, and the replies and personas')
    .option('--with-times', 'add clock times, and durations to the millisecond')
    .option('--judge', 'first ask the model judge about the pairs that it has not seen')
  labAction<ExportOptions>(exporting, async ({ lab, args: [reference], options, progress, signal }) => {
    const { designVersion: version, role, withText: text, withTimes: times } = options
    const formats = formatsOf(options)
    const found = getStudy(lab, reference)
    const masterKey = await unlock(lab, found)
    if (options.judge) await judgeStudy(lab, masterKey, found.id, { progress, signal })
    return output(studyReport(lab, masterKey, found, { version, role, text, times }), formats, options)
  })

  const sheetFormats: ReportFormat[] = ['markdown', 'html']
  const sheet = withOutput(
    study.command('sheet').description('print or write the data sheet for an ethics board'),
    sheetFormats,
  )
  labAction<DocumentOptions>(sheet, ({ lab, args: [reference], options }) => {
    const asked = formatsOf(options.out === undefined ? { format: 'markdown', ...options } : options)
    const formats = asked.filter((format) => sheetFormats.includes(format))
    if (formats.length === 0) throw new InputError('A data sheet is Markdown or HTML. End --out in .md or .html.')
    return output(dataSheet(lab, getStudy(lab, reference), options.designVersion), formats, options)
  })

  const erase = study
    .command('erase')
    .description('erase one participant for good, or with --all the whole study')
    .argument('<study>', studyArgument)
    .argument('[code]', "the participant's code")
    .option('--all', 'erase the study with all its participants and receipts')
  labAction<{ all?: boolean }>(erase, async ({ lab, args: [reference, code], options }) => {
    if ((code === undefined) === !options.all) throw new InputError("Give either a participant's code, or --all.")
    const found = getStudy(lab, reference)
    if (options.all) {
      // Someone who has lost the passphrase deletes the study's folder, and this clears what is left.
      if (hasMasterKey(vaultsFolder(lab, found.id))) await unlock(lab, found)
      eraseStudy(lab, found)
      return { json: { study: found.id, erased: true }, text: `Erased study ${found.id} and all its data.` }
    }
    const participant = getParticipant(lab, found.id, code)
    await unlock(lab, found)
    const receipt = withdraw(lab, participant)
    return {
      json: { receipt },
      text: `Erased the data of ${receipt.code} from study ${found.id} on ${receipt.erasedOn}.`,
    }
  })
}

function withOutput(command: Command, formats: ReportFormat[]): Command {
  return command
    .argument('<study>', studyArgument)
    .addOption(new Option('--format <format>', "(default: by --out's extension)").choices(formats))
    .option('--out <path>', 'a file or folder to write to, in place of stdout')
    .option('--design-version <number>', 'an earlier version of the design', (text) => {
      if (!/^\d+$/.test(text)) throw new InputError(`--design-version is "${text}". Give a whole number.`)
      return Number(text)
    })
}

async function unlock(lab: Lab, { id }: Study): Promise<MasterKey> {
  return unlockMasterKey(vaultsFolder(lab, id), await readPassphrase())
}

async function output(report: Report, formats: ReportFormat[], options: OutputOptions): Promise<CommandResult> {
  const { json, text } = await deliver(report, formats, options)
  return { json: options.out === undefined ? report : json, text }
}

function listAll(lab: Lab): CommandResult {
  const studies = listStudies(lab.db).map((study) => summarise(lab, study))
  const rows = studies.map(({ id, name, version, frozen, participants, finished, pilots, withdrawn }) => ({
    ...{ Id: id, Name: name, Version: `${version}${frozen ? '' : ' (draft)'}` },
    ...{ Started: participants, Finished: finished, Pilots: pilots, Withdrawn: withdrawn },
  }))
  return {
    json: { studies },
    text: grid('Studies', rows) || 'This lab has no study. Design one in the app, under Studies.',
  }
}

function listOne(lab: Lab, study: Study): CommandResult {
  const [participants, receipts] = [listParticipants(lab.db, study.id), listReceipts(lab.db, study.id)]
  const rows = [
    ...participants.map((person) => ({
      ...person,
      state: person.finished ? 'finished' : person.abandoned ? 'abandoned' : 'unfinished',
    })),
    ...receipts.map((receipt) => ({ ...receipt, state: `erased on ${receipt.erasedOn}` })),
  ].map(({ code, version, role, state }) => ({ Code: code, Role: role, Version: version, State: state }))
  return {
    json: { study: summarise(lab, study), participants, receipts },
    text: grid(study.name, rows) || 'Nobody has taken part yet.',
  }
}

/** Empty if there are no rows. */
function grid(title: string, rows: Table['rows'][number]['cells'][]): string {
  if (rows.length === 0) return ''
  const columns = Object.keys(rows[0]).map((key) => ({ key, title: key }))
  return terminalTable({ id: 'list', title, columns, rows: rows.map((cells) => ({ cells })), notes: [] })
}
