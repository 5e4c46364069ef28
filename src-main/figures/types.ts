/** A mean over units (users, profiles, participants). Null means undefined, never zero. */
export interface Estimate {
  mean: number | null
  /** The 95% interval, undefined with fewer than two units. */
  low: number | null
  high: number | null
  n: number
}

/** What lies behind a number, for drill-down: { label: "id-tap", dataset: "lamp-4" }. */
export type Selection = Record<string, string | number>

export type Cell = string | number | null | Estimate

export interface Quote {
  label: string
  text: string
}

/** One case behind a number that has no screen to open, such as a pair of a judge check. */
export interface Exhibit {
  title: string
  context: Quote[]
  judged: (Quote & { verdict: string })[]
}

/** Where the exhibits of a stored judge check's row are read from. */
export interface ExhibitPlace {
  run: string
  check: string
  row: number
}

export interface Column {
  key: string
  title: string
  format?: 'score' | 'percent' | 'count' | 'decimal' | 'p'
}

export interface Row {
  cells: Record<string, Cell>
  /** For the cells whose column has none. */
  format?: Column['format']
  /** The keys of the cells in bold. `marks.ts` finds them. */
  best?: string[]
  /** The keys of the cells with a star, which the table's notes explain. */
  significant?: string[]
  selection?: Selection
  exhibits?: Exhibit[]
  exhibitsAt?: ExhibitPlace
}

export interface Table {
  /** Unique in its report. It names the table's file and its LaTeX label. */
  id: string
  title: string
  /** Takes the title's place in a paper, where the table has to stand alone. */
  caption?: string
  /** Names the data and condition, and says whether results are live, recorded or simulated. */
  subject?: string
  columns: Column[]
  rows: Row[]
  notes: string[]
}

export interface Point extends Estimate {
  /** A method or assistant, which keeps its colour everywhere. */
  series: string
  selection?: Selection
}

export interface Box extends Record<'min' | 'q1' | 'median' | 'q3' | 'max' | 'n', number> {
  category: string
  series: string
  selection?: Selection
}

interface Frame {
  /** Unique in its report. It names the figure's files and its LaTeX label. */
  id: string
  title: string
  /** Names the data and condition, and says whether results are live, recorded or simulated. */
  subject?: string
  /** What the marks and intervals are, and the n. */
  caption: string
  xLabel: string
  yLabel: string
  /** Every series of the run, drawn here or not, so that its figures agree on colours. */
  palette?: string[]
}

/** Plain data, which one function draws for both screen and export. Panels are of one kind, and share a legend. */
export type Figure = Panel | (Frame & { kind: 'panels'; panels: Panel[] })

export type Panel = Frame &
  (
    | {
        kind: 'lines'
        points: (Point & { x: number })[]
        trends?: { series: string; slope: number; intercept: number }[]
      }
    /** One row per category, with a dot and interval per series: leaderboards and forest plots. */
    | { kind: 'intervals'; points: (Point & { category: string })[]; baseline?: number; domain?: number[] }
    | { kind: 'bars'; bars: { category: string; series: string; value: number; selection?: Selection }[] }
    | { kind: 'boxes'; boxes: Box[] }
    | {
        kind: 'heatmap'
        /** Of both rows and columns. */
        labels: string[]
        /** Null leaves a cell blank. */
        values: (number | null)[][]
        valueLabel: string
        /** One for each label, with a group's members next to each other. */
        groups?: string[]
        /** What each row opens. */
        selections?: Selection[]
      }
    | {
        kind: 'scatter'
        /** Coloured by `value` on a continuous scale if `valueLabel` is given, and otherwise by series. */
        dots: {
          x: number
          y: number
          title: string
          series: string
          value?: number
          label?: string
          /** Drawn faintly, as when it does not match a search. */
          faded?: boolean
          selection?: Selection
        }[]
        valueLabel?: string
        /** A map's axes have no units, and so no ticks. */
        map?: boolean
      }
  )

export type FigureOf<Kind extends Figure['kind']> = Extract<Figure, { kind: Kind }>

/** All that `report` writes, in any format, for a run or a study. */
export interface Report {
  title: string
  /** Says whether results are live, recorded or simulated, and whether the run is complete. */
  provenance: string
  warnings: string[]
  /** The first is the headline, shown in the terminal. */
  tables: Table[]
  figures: Figure[]
  /** One observation a row, for the CSV export. */
  tidy: Record<string, string | number | null>[]
  manifest: Record<string, unknown>
}
