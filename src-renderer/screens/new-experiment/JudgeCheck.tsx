import type { ReactNode } from 'react'
import { useRoute } from '../../api.ts'
import { Callout } from '../../components/Callout.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Loaded } from '../../components/states.tsx'
import { TableView } from '../../components/TableView.tsx'
import { Warned } from '../../components/Warnings.tsx'
import type { Draft } from './draft.ts'

export function JudgeCheck({ spec, onClose }: { spec: Draft; onClose: () => void }): ReactNode {
  const check = useRoute('runs.checkJudge', { spec })
  return (
    <Dialog title="Can the judge be trusted?" wide onClose={onClose}>
      <Loaded
        query={check}
        label="Asking the judge about pairs whose answer is known. You can close this and come back."
      >
        {(result) =>
          result ? (
            <>
              {result.warnings.length === 0 && <Callout tone="good">The check raised no warning.</Callout>}
              <Warned warnings={result.warnings}>
                <TableView table={result.table} />
              </Warned>
            </>
          ) : (
            <Callout>This spec turns the judge check off.</Callout>
          )
        }
      </Loaded>
    </Dialog>
  )
}
