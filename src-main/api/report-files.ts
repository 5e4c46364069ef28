import type { ReportFile, ReportFormat } from '../analysis/export/index.ts'
import type { Report } from '../figures/types.ts'

/** Drawing takes a while to load, and the engine should start without it. */
export async function reportFiles(report: Report, format: ReportFormat): Promise<ReportFile[]> {
  const { renderReport } = await import('../analysis/export/index.ts')
  return renderReport(report, format)
}
