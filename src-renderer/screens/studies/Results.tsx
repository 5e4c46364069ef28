import { ChartNoAxesColumn, Scale } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useLocation } from 'wouter'
import { call, useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Checkbox, Segmented, Select } from '../../components/fields.tsx'
import { ReportView } from '../../components/ReportView.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
import { noSelection, type Study } from './study.ts'

const roles = [
  { value: 'participant', label: 'Participants' },
  { value: 'pilot', label: 'Pilots' },
  { value: 'rehearsal', label: 'Rehearsals' },
] as const

export function Results({ study }: { study: Study }): ReactNode {
  const [, navigate] = useLocation()
  const address = useAddress()
  const role = roles.find(({ value }) => value === address.text('role'))?.value ?? 'participant'
  const chosenVersion = study.versions.find(({ version }) => version === address.position('version'))?.version
  const [text, setText] = useState(false)
  const [times, setTimes] = useState(false)
  const judge = useAction('studies.judge')
  const version = chosenVersion ?? study.roster.findLast((person) => person.role === role)?.version ?? study.version
  const counted = study.roster.filter((person) => person.role === role && person.version === version && person.finished)
  const finished = counted.length
  const scope = { study: study.id, role, version }
  const report = useRoute('studies.report', scope, {
    enabled: finished > 0,
    version: `${counted.map(({ code }) => code).join()} ${study.job?.status}`,
    keepPrevious: false,
  })
  const versions = study.versions.map((each) => ({ value: String(each.version), label: `Version ${each.version}` }))
  return (
    <>
      <div className="row">
        <Segmented label="Whose results" options={roles} value={role} onChange={(role) => address.choose({ role })} />
        {versions.length > 1 && (
          <Select
            label="Version"
            hideLabel
            options={versions}
            value={String(version)}
            onChange={(version) => address.choose({ version })}
          />
        )}
        {finished > 0 && (
          <div className="row push studies-disclosure" role="group" aria-label="The tidy CSV also holds">
            <span className="muted">The tidy CSV also holds</span>
            <Checkbox label="free text" checked={text} onChange={setText} />
            <Checkbox label="exact times" checked={times} onChange={setTimes} />
          </div>
        )}
      </div>
      <Failed error={judge.error} />
      {finished === 0 ? (
        <Empty icon={ChartNoAxesColumn} title={`No ${role} has finished yet`}>
          Start one under Participants.
        </Empty>
      ) : (
        <Loaded query={report}>
          {(latest) => (
            <ReportView
              report={latest}
              onSelect={(selection) =>
                navigate(address.carriedTo(`/studies/${study.id}`, { ...noSelection, ...selection }))
              }
              render={async (format) => (await call('studies.export', { ...scope, format, text, times }))[0]}
              actions={
                <Button
                  icon={Scale}
                  busy={judge.isPending || study.job?.status === 'running'}
                  onClick={() => judge.mutate({ study: study.id })}
                >
                  Ask the model judge
                </Button>
              }
            />
          )}
        </Loaded>
      )}
    </>
  )
}
