/** Each format of a report, with its files' extension. */
export const extensions = {
  terminal: 'txt',
  csv: 'csv',
  markdown: 'md',
  latex: 'tex',
  svg: 'svg',
  pdf: 'pdf',
  html: 'html',
  manifest: 'json',
} as const

export type ReportFormat = keyof typeof extensions
export const reportFormats = Object.keys(extensions) as [ReportFormat, ...ReportFormat[]]

/** These have one file for each figure. */
export function isFigureFormat(format: ReportFormat): format is 'svg' | 'pdf' {
  return format === 'svg' || format === 'pdf'
}
