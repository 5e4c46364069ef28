import type { ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Select } from '../../components/fields.tsx'
import { FigureView } from '../../components/FigureView.tsx'
import { Loaded } from '../../components/states.tsx'
import { TableView } from '../../components/TableView.tsx'
import { useAddress } from '../../frame/address.ts'
import { useDrillDown, useScope, type ScreenProps } from './location.ts'
import { MetricPicker, metricOf, ScopePicker } from './pickers.tsx'

export function Ablations({ run, outline }: ScreenProps): ReactNode {
  const address = useAddress()
  const drillDown = useDrillDown(run)
  const scope = { ...useScope(), user: undefined }
  const against = outline.compared.find((label) => label === address.text('against'))
  const view = useRoute(
    'results.ablations',
    { run: run.id, ...scope, against, metric: metricOf(outline, address) },
    { version: outline.version },
  )
  return (
    <Loaded query={view}>
      {({ forest, results, comparisons: [overall, byDataset], forestByDataset, byCondition }) => (
        <>
          <div className="duel-toolbar">
            <ScopePicker outline={outline} scope={scope} />
            {overall && (
              <>
                <Select
                  label="Against"
                  value={against ?? outline.against!}
                  options={outline.compared}
                  onChange={(against) => address.choose({ against })}
                />
                <MetricPicker outline={outline} label="Metric" />
              </>
            )}
          </div>
          <FigureView figure={forest} onSelect={drillDown} />
          <TableView table={results} onSelect={drillDown} />
          {overall && <TableView table={overall} onSelect={drillDown} />}
          {byCondition && <FigureView figure={byCondition} onSelect={drillDown} />}
          {forestByDataset && <FigureView figure={forestByDataset} onSelect={drillDown} />}
          {byDataset && <TableView table={byDataset} onSelect={drillDown} />}
        </>
      )}
    </Loaded>
  )
}
