import { Download } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Winner } from '../../../src-main/studies/personal/exports.ts'
import { call, useRoute } from '../../api.ts'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Select } from '../../components/fields.tsx'
import { Menu } from '../../components/Menu.tsx'
import { Loaded } from '../../components/states.tsx'
import { saveFile } from '../../host.ts'
import { OllamaModels } from './OllamaModels.tsx'
import type { OpenVault } from './open-vault.ts'

export function PersonaCard({ workspace }: { workspace: OpenVault }): ReactNode {
  const { vault, exchanges, model } = workspace
  const winners = useRoute('personal.winners', { vault }, { version: `${exchanges.length} ${model}` })
  return <Loaded query={winners}>{(all) => all.length > 0 && <Winners workspace={workspace} winners={all} />}</Loaded>
}

function Winners({
  workspace: { vault, model, pool },
  winners,
}: {
  workspace: OpenVault
  winners: Winner[]
}): ReactNode {
  const [chosen, choose] = useState<string>()
  const winner = winners.find(({ persona }) => persona === chosen) ?? winners[0]
  const { persona, passages } = winner
  const exported = () => call('personal.export', { vault, persona })
  const exports = [
    { label: 'System prompt', onSelect: async () => saveFile('system-prompt.txt', (await exported()).system) },
    { label: 'Modelfile', onSelect: async () => saveFile('Modelfile', (await exported()).modelfile) },
  ]
  const quotes = passages.some(({ quoted }) => quoted)
  return (
    <Card
      title="The winning persona"
      description={`An export holds all of this text. Here ${model} also gets any passages and keywords from your writing, so an export's replies may differ.`}
      actions={<Menu label="Export" icon={Download} showLabel items={exports} />}
    >
      {winners.length > 1 && (
        <Select
          label="Winner of the request"
          options={winners.map((each) => ({ value: each.persona, label: each.request.slice(0, 120) }))}
          value={persona}
          onChange={choose}
        />
      )}
      <p className="people-bubble prose">
        {passages.map(({ text, quoted }, index) => (quoted ? <mark key={index}>{text}</mark> : text))}
      </p>
      {pool?.source === 'writing' ? (
        <Callout tone="warning">
          This persona was built from your writing, and{' '}
          {quotes ? 'quotes it in the marked passages' : 'repeats no run of four words from it'}. Names and other
          details of yours may be in it unmarked, so read it before you share it.
        </Callout>
      ) : (
        <p className="muted">This persona is from the shipped pool, and was not built from anything that you wrote.</p>
      )}
      <OllamaModels vault={vault} winner={winner} />
    </Card>
  )
}
