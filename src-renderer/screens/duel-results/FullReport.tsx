import type { ReactNode } from 'react'
import { call, useRoute } from '../../api.ts'
import { Select } from '../../components/fields.tsx'
import { usePaperToggle } from '../../components/paper-toggle.tsx'
import { ReportView } from '../../components/ReportView.tsx'
import { Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
import { useDrillDown, type ScreenProps } from './location.ts'

export function FullReport({ run, outline }: ScreenProps): ReactNode {
  const { text, choose } = useAddress()
  const drillDown = useDrillDown(run)
  const [published, paperToggle] = usePaperToggle()
  const input = { run: run.id, published, against: outline.compared.find((label) => label === text('against')) }
  const report = useRoute('results.report', { ...input, exhibits: false }, { version: outline.version })
  const picker = outline.compared.length > 1 && (
    <Select
      label="Against"
      hideLabel
      value={input.against ?? outline.against!}
      options={outline.compared.map((value) => ({ value, label: `Against ${value}` }))}
      onChange={(against) => choose({ against })}
    />
  )
  return (
    <Loaded query={report}>
      {(report) => (
        <ReportView
          report={report}
          actions={
            <>
              {picker}
              {paperToggle}
            </>
          }
          onSelect={drillDown}
          render={async (format) => (await call('results.export', { ...input, format }))[0]}
        />
      )}
    </Loaded>
  )
}
