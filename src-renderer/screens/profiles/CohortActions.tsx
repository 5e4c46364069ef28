import { Download, Sparkles, Upload } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useLocation } from 'wouter'
import { counted } from '../../../src-main/figures/format.ts'
import { call, useAction, type OutputOf } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Select } from '../../components/fields.tsx'
import { notify, reportFailure } from '../../components/notices.tsx'
import { pickFile, saveFile } from '../../host.ts'
import { GenerationDialog } from './Generation.tsx'
import { cohortHref, usePlace } from './place.ts'

export function CohortActions({ cohorts }: Pick<OutputOf<'cohorts.list'>, 'cohorts'>): ReactNode {
  const { cohort } = usePlace().filter
  const [, navigate] = useLocation()
  const [isAsking, setAsking] = useState(false)
  const importing = useAction('cohorts.import')
  const names = [...new Set([...cohorts.map(({ name }) => name), cohort])]

  async function importFile(): Promise<void> {
    const path = await pickFile({ title: 'Import a cohort', extensions: ['json', 'yaml', 'yml'] })
    if (!path) return
    const { name, profiles } = await importing.mutateAsync({ path })
    notify(`Imported ${counted(profiles, 'profile')} as "${name}".`)
    navigate(cohortHref(name))
  }

  async function exportFile(): Promise<void> {
    await saveFile(`${cohort}.json`, await call('cohorts.export', { cohort }))
  }

  return (
    <>
      {names.length > 1 && (
        <div className="profiles-cohort">
          <Select
            label="Cohort"
            hideLabel
            value={cohort}
            options={names}
            onChange={(name) => navigate(cohortHref(name))}
          />
        </div>
      )}
      <Button icon={Upload} busy={importing.isPending} onClick={() => importFile().catch(reportFailure)}>
        Import…
      </Button>
      <Button icon={Download} onClick={() => exportFile().catch(reportFailure)}>
        Export…
      </Button>
      <Button icon={Sparkles} onClick={() => setAsking(true)}>
        Generate…
      </Button>
      {isAsking && <GenerationDialog onClose={() => setAsking(false)} />}
    </>
  )
}
