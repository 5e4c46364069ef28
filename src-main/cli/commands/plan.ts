import type { Command } from 'commander'
import { terminalTable } from '../../reports/formats/terminal.ts'
import { formatDuration } from '../../figures/duration.ts'
import type { JudgeCheck } from '../../runs/kind.ts'
import { checkJudgeOf, planSpec, planTable, trainingNotes, type Plan } from '../../runs/plan.ts'
import { readSpecFile } from '../../runs/spec.ts'
import { labAction } from '../command.ts'

export function planCommand(program: Command): void {
  const command = program
    .command('plan')
    .description('estimate the calls, tokens and hours that a run would take')
    .argument('<spec>', 'a YAML or JSON spec')
    .option('--no-pilot', 'make no model calls, and so give no time')
    .option('--check-judge', 'also run the judge check, whose calls the run then reuses')
  labAction<{ pilot: boolean; checkJudge?: boolean }>(command, async ({ lab, args: [file], options, signal }) => {
    const written = await readSpecFile(file)
    const plan = await planSpec(lab, written, { pilot: options.pilot, signal })
    const judgeCheck = options.checkJudge ? await checkJudgeOf(lab, written, signal) : null
    const warnings = [...plan.warnings, ...(judgeCheck?.warnings ?? [])]
    return {
      json: { ...plan, warnings, judgeCheck: judgeCheck && withoutTexts(judgeCheck) },
      text: [
        describe(plan),
        ...(judgeCheck ? [terminalTable(judgeCheck.table)] : []),
        ...warnings.map((warning) => `Warning: ${warning}`),
      ].join('\n'),
    }
  })
}

function describe(plan: Plan): string {
  const calls =
    plan.calls === 0
      ? `${plan.users} users, and no model calls: every response is recorded.`
      : `${terminalTable(planTable(plan))}\n${plan.users} users, ${plan.calls} calls, ${plan.storedCalls} of them from the store.`
  if (plan.hours === null || plan.calls + plan.training.length === 0) return [calls, ...trainingNotes(plan)].join('\n')
  const time = `About ${formatDuration(plan.hours * 3600)}`
  if (plan.training.length === 0) return `${calls} ${time} of model time.`
  return [calls, ...trainingNotes(plan), `${time} in all.`].join('\n')
}

/** The check's pairs quote the data set, and a plan may be shared where the data may not. */
function withoutTexts(check: JudgeCheck): JudgeCheck {
  return { ...check, table: { ...check.table, rows: check.table.rows.map(({ cells }) => ({ cells })) } }
}
