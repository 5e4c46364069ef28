// What a kind of experiment gives the rest of Persona Lab, which names none.
import type { Command } from 'commander'
import type { ZodType } from 'zod'
import type { Report, Table } from '../figures/types.ts'
import type { Work } from '../foundation/progress.ts'
import type { Gateway, Workload } from '../models/types.ts'
import type { DataTable } from '../reports/data-tables/table.ts'
import type { Database } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import type { Manifest, Run } from '../store/runs.ts'
import type { CommandLine } from './command-line.ts'
import type { OwnPrompts } from './own-prompts.ts'
import type { Task } from './tasks.ts'

/** The keys that every kind's spec has, once its defaults are filled in. */
export interface Spec {
  kind: string
  name?: string
  contextTokens: number
  /** In a kind whose schema has `promptsKey`. */
  prompts?: OwnPrompts
}

/** One kind's definition, which its folder's index.ts exports and experiments/index.ts lists. */
export interface Kind<Own extends Spec = Spec> {
  /** The `kind` of its specs. */
  name: Own['kind']
  spec: ZodType<Own>
  /** The least spec that shows every default, if the kind has a form. */
  formSpec?: object
  /** Reads a spec's data and loads its modules, to plan or run it. `db` holds any run that the spec names. */
  prepare(spec: Own, db: Database): Promise<Experiment>
  /** The tables and figures, from what is stored. The run may be unfinished. */
  report(db: Database, run: Run, options: ReportOptions): Report
  /** The kind's part of what `--json` prints. */
  summary(db: Database, run: Run, options: { against?: string }): { warnings: string[] }
  /** Its records as rows, for `export --table` and the library. Every run has `calls` besides. */
  dataTables: DataTable[]
  /** A retry drops the results that rest on failed calls, and resumes the run. */
  failures: { exist(db: Database, runId: string): boolean; drop(db: Database, runId: string): void }
  /** The name of the run's document that holds its `JudgeCheck`. */
  judgeCheckDocument?: string
  /** For kinds of version 0.1.0, whose run files state no row counts: holds the one finished run in `db` against its spec. */
  tallies?(db: Database, run: Run, spec: Own): Tally[]
  /** Describes resources/samples/NAME.plrun. */
  sample?: { title: string; description: string }
  /** By name. The window's types derive from them. */
  routes?(lab: Lab): object
  /** Those that its routes hand to the pool. */
  tasks?: Task[]
  commands?(program: Command, commandLine: CommandLine): void
}

export interface ReportOptions {
  /** The label that the others are tested against. */
  against?: string
  /** Adds the table of `reports/published.ts`, if the kind follows a paper. */
  published?: boolean
}

export type Tally = [what: string, found: number, expected: number]

export interface ModelAccess {
  db: Database
  gateway: Gateway
}

export interface RunContext extends ModelAccess, Work {
  runId: string
}

/** The training that is still to do under one recipe. An update trains one network after one duel. */
export interface TrainingWork {
  recipe: string
  updates: number
  /** Null without a pilot. */
  seconds: number | null
}

export interface JudgeCheck {
  table: Table
  warnings: string[]
}

/** A spec whose data has been read. */
export interface Experiment extends Pick<Manifest, 'data' | 'departures' | 'warnings' | 'files' | 'metrics'> {
  /** Names a run whose spec does not. By default the names of its data. */
  title?: string
  source: Run['source']
  models: string[]
  /** The templates that it uses, by name. */
  prompts: Manifest['prompts']
  /** Rises when the same spec would give other results, so that no run mixes two versions of the code. */
  revision: number
  /** With `pilot`, first makes a few of the run's real calls, from which replies' lengths are known. */
  workload(access: ModelAccess, pilot: boolean): Promise<Workload[]>
  /** Its work besides model calls, if that takes long. With `pilot`, a few updates are timed. */
  training?(access: ModelAccess, pilot: boolean): Promise<TrainingWork[]>
  /** What would make the run quicker on these servers. */
  advice?(gateway: Gateway): Promise<string[]>
  /** Null if no model judges. */
  checkJudge(gateway: Gateway): Promise<JudgeCheck | null>
  /** Resumable. */
  execute(context: RunContext): Promise<void>
}
