import type { ReportFile, ReportFormat } from '../reports/formats/index.ts'
import type { Report } from '../figures/types.ts'

/** Drawing takes a while to load, and the engine should start without it. */
export async function reportFiles(report: Report, format: ReportFormat): Promise<ReportFile[]> {
  const { renderReport } = await import('../reports/formats/index.ts')
  return renderReport(report, format)
}
