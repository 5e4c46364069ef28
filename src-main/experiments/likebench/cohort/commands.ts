import path from 'node:path'
import type { Command } from 'commander'
import { terminalTable } from '../../../reports/formats/terminal.ts'
import { validate } from '../../../datasets/validate.ts'
import { counted, printable } from '../../../figures/format.ts'
import { Interruption } from '../../../foundation/errors.ts'
import { cohortText, saveCohort } from './file.ts'
import { generateCohort, generationRequest } from './generate.ts'
import { importCohort, listCohorts, openCohort, shippedName, type CohortEntry, type KeepOptions } from './library.ts'
import type { CommandLine } from '../../../runs/command-line.ts'

const defaults = generationRequest.parse({})

function kept({ name, profiles, sessions, file }: CohortEntry): string {
  return [
    `Kept "${name}": ${counted(profiles, 'profile')} with priors for ${counted(sessions, 'session')}.`,
    `In a spec: cohort: { file: ${JSON.stringify(file)} }`,
  ].join('\n')
}

function withKeepOptions(command: Command, defaultName: string): Command {
  return command
    .option('--name <name>', `its name in the lab (default: ${defaultName})`)
    .option('--replace', 'overwrite a cohort of that name, instead of adding a number to the name')
}

function registerList(cohort: Command, { labAction }: CommandLine): void {
  labAction(cohort.command('list').description("list the shipped cohort and the lab's own"), async ({ lab }) => {
    const json = await listCohorts(lab)
    const titles = { name: 'Name', profiles: 'Profiles', social: 'Social', sessions: 'Sessions', file: 'File' }
    const columns = Object.entries(titles).map(([key, title]) => ({ key, title }))
    const rows = json.cohorts.map((entry) => ({ cells: { ...entry } }))
    return { json, text: terminalTable({ id: 'cohorts', title: 'Cohorts', columns, rows, notes: json.problems }) }
  })
}

function registerGenerate(cohort: Command, { labAction }: CommandLine): void {
  const command = cohort
    .command('generate')
    .description('sample profiles, and have a local model write their lives and priors; the same command again resumes')
    .option('--model <name>', 'the model that writes', defaults.model)
    .option('--profiles <count>', 'social and anti-social in turn', String(defaults.profiles))
    .option('--sessions <count>', 'priors for each profile', String(defaults.sessions))
    .option('--seed <number>', 'for sampling and writing', String(defaults.seed))
    .option('--out <file>', 'also write the cohort to this file')
  labAction<Record<string, unknown> & { out?: string }>(
    withKeepOptions(command, 'the model and seed'),
    async (context) => {
      const { lab, options, signal } = context
      const { model, profiles, sessions, seed, name, replace } = options
      const request = validate(generationRequest, { model, profiles, sessions, seed, name, replace }, 'cohort generate')
      const json = await generateCohort(lab, request, context).catch((error: unknown) => {
        throw signal.aborted ? new Interruption('Stopped. The same command again resumes.') : error
      })
      if (options.out) await saveCohort(await openCohort(lab, json.name), options.out)
      const failures = json.failures.map(({ profile, detail }) => `Left out ${profile}: ${printable(detail)}`)
      return { json, text: [kept(json), ...failures].join('\n'), exitCode: failures.length > 0 ? 1 : 0 }
    },
  )
}

function registerExport(cohort: Command, { labAction }: CommandLine): void {
  const command = cohort
    .command('export')
    .description('write a cohort as JSON')
    .argument('[name]', 'a name from "cohort list"', shippedName)
    .option('--out <file>', 'where to write it (default: standard output)')
  labAction<{ out?: string }>(command, async ({ lab, args: [name = shippedName], options: { out } }) => {
    const found = await openCohort(lab, name)
    if (!out) return { json: found, text: cohortText(found) }
    await saveCohort(found, out)
    const json = { name, file: path.resolve(out), profiles: found.profiles.length }
    return { json, text: `Wrote ${counted(json.profiles, 'profile')} to ${json.file}.` }
  })
}

function registerImport(cohort: Command, { labAction }: CommandLine): void {
  const command = cohort
    .command('import')
    .description('check a cohort file and keep it in the lab')
    .argument('<file>', 'JSON or YAML')
  labAction<Partial<KeepOptions>>(withKeepOptions(command, "the file's"), async ({ lab, args: [file], options }) => {
    const json = await importCohort(lab, file, { name: options.name, replace: options.replace })
    return { json, text: kept(json) }
  })
}

export function cohortCommand(program: Command, commandLine: CommandLine): void {
  const cohort = program.command('cohort').description('list, generate, export and import LikeBench cohorts')
  for (const register of [registerList, registerGenerate, registerExport, registerImport]) register(cohort, commandLine)
}
