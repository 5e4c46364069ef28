import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../foundation/errors.ts'
import { saveFile } from '../../foundation/save-file.ts'
import { openGateway } from '../../models/gateway.ts'
import { recordBank } from './record-bank.ts'
import type { CommandLine } from '../../runs/command-line.ts'
import type { DuelsSpec } from './spec.ts'

export function bankCommand(program: Command, { labAction, loadSpec }: CommandLine): void {
  const record = program
    .command('bank')
    .description('response banks, on which methods are compared with no model')
    .command('record')
    .description("record every persona's response to every query; the same command again resumes")
    .argument('<spec>', 'a duels spec with one data file')
    .requiredOption('--out <file>', 'the bank to write')
  labAction<{ out: string }>(record, async ({ lab, args: [file], options, progress, signal }) => {
    const spec = (await loadSpec(file)) as DuelsSpec
    if (spec.kind !== 'duels') throw new InputError(`${file}: kind: a bank is recorded from a "duels" spec.`)
    const gateway = openGateway(lab, { contextTokens: spec.contextTokens, signal })
    const { bank, leftOut, warnings } = await recordBank(
      { db: lab.db, gateway },
      spec,
      path.parse(options.out).name,
      progress,
    )
    await saveFile(options.out, (partial) => writeFile(partial, JSON.stringify(bank)))

    const responses = bank.pools.flatMap((pool) => pool.queries.flatMap((query) => [query.naive, ...query.responses]))
    const failures = responses.filter((response) => response === null).length
    const { live, stored } = gateway.counts()
    const summary = `Wrote ${options.out}: ${bank.users.length} users, ${responses.length} responses, ${failures} of them failed.`
    return {
      json: {
        out: options.out,
        users: bank.users.length,
        responses: responses.length,
        failures,
        leftOut,
        warnings,
        modelCalls: { live, stored },
      },
      text: [
        summary,
        ...leftOut.map((entry) => `Left out ${entry}`),
        ...warnings.map((warning) => `Warning: ${warning}`),
      ].join('\n'),
    }
  })
}
