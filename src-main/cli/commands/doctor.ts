import type { Command } from 'commander'
import { terminalTable } from '../../reports/formats/terminal.ts'
import { machineStatus, type MachineStatus } from '../../api/setup.ts'
import type { BackendStatus } from '../../methods/backend/probe.ts'
import { printable } from '../../figures/format.ts'
import type { Table } from '../../figures/types.ts'
import { labAction } from '../command.ts'

export function doctorCommand(program: Command): void {
  const command = program.command('doctor').description('check the model servers, models and back end')
  labAction(command, async ({ lab, signal }) => {
    const status = await machineStatus(lab, signal)
    const problems = problemsOf(status)
    const sections = [
      `Node ${process.versions.node}\nLab: ${lab.folder}\n${backendLine(status.backend)}`,
      ...[serverTable(status), modelTable(status)].filter(({ rows }) => rows.length > 0).map(terminalTable),
      [...notesOf(status), ...(problems.length > 0 ? problems : ['Ready for live runs.'])].map(printable).join('\n'),
    ]
    return {
      json: { ok: problems.length === 0, problems, node: process.versions.node, lab: lab.folder, ...status },
      text: sections.join('\n\n'),
      exitCode: problems.length > 0 ? 1 : 0,
    }
  })
}

export function backendLine({ backend, device, note }: BackendStatus): string {
  return `Back end: ${backend} on ${device}${note ? `. ${note}` : ''}`
}

function problemsOf({ problem, servers, models }: MachineStatus): string[] {
  if (problem) return [problem]
  const local = models.filter(({ cloud }) => !cloud)
  const advice = 'Run "persona-lab setup", or "persona-lab setup --tiny" to try things out.'
  return [
    ...servers
      .filter((server) => server.problem && server.origin === 'listed')
      .map(({ name, problem }) => `${name}: ${problem}`),
    ...(local.some(({ embeds }) => !embeds) ? [] : [`There is no chat model. ${advice}`]),
    ...(local.some(({ embeds }) => embeds) ? [] : [`There is no embedding model. ${advice}`]),
  ]
}

function notesOf({ problem, remoteHosts, defaults }: MachineStatus): string[] {
  const notes = remoteHosts.map((host) => `Text leaves this machine for ${host}, which servers.yaml lists.`)
  if (!problem && defaults.missing.length > 0) {
    notes.push(`A spec that names no models needs ${defaults.missing.join(', ')}, which "persona-lab setup" gets.`)
  }
  return notes
}

function serverTable({ servers }: MachineStatus): Table {
  const rows = servers.map(({ name, provider, version, parallel, problem, cloudOff }) => ({
    Server: name,
    Provider: provider,
    Version: version ?? '',
    'At once': String(parallel),
    State: problem ?? (cloudOff ? 'answers, cloud off' : 'answers'),
  }))
  return tableOf('Servers', rows)
}

function modelTable({ models }: MachineStatus): Table {
  const rows = models.map(({ name, cloud, embeds, longestContext, bytes, digest, servers }) => ({
    Model: name,
    Use: cloud ? 'refused (cloud)' : embeds ? 'embeddings' : 'chat',
    Window: String(longestContext ?? ''),
    Size: bytes === null ? '' : `${(bytes / 1e9).toFixed(2)} GB`,
    Digest: digest.slice(0, 12),
    Servers: servers.join(', '),
  }))
  return tableOf('Models', rows)
}

function tableOf(title: string, rows: Record<string, string>[]): Table {
  const columns = Object.keys(rows[0] ?? {}).map((key) => ({ key, title: key }))
  return { id: title, title, columns, rows: rows.map((cells) => ({ cells })), notes: [] }
}
