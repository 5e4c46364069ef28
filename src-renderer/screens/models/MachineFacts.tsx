import './models.css'
import type { ReactNode } from 'react'
import type { Tone } from '../../components/Badge.tsx'
import type { MachineStatus } from './model-status.ts'

export function MachineFacts({ status }: { status: MachineStatus }): ReactNode {
  const answering = status.servers.filter(({ problem }) => !problem)
  const [first] = answering
  const usable = status.models.filter(({ cloud }) => !cloud)
  const { missing } = status.defaults
  const { backend, device } = status.backend
  return (
    <dl className="machine-facts">
      <Fact
        name="Model server"
        tone={first ? 'good' : 'warning'}
        value={
          first ? `${first.provider === 'ollama' ? 'Ollama' : 'OpenAI-compatible'} ${first.version ?? ''}` : 'None'
        }
      >
        {!first
          ? 'Samples and banks work without one'
          : answering.length > 1
            ? `And ${answering.length - 1} more`
            : first.origin === 'started'
              ? 'Started by Persona Lab'
              : first.name}
      </Fact>
      <Fact
        name="Models"
        tone={usable.length > 0 ? 'good' : 'warning'}
        value={usable.length > 0 ? `${usable.length} installed` : 'None'}
      >
        {missing.length > 0 ? `Defaults not installed: ${missing.join(', ')}` : 'The defaults are ready'}
      </Fact>
      <Fact name="Compute" tone="good" value={backend === 'tensorflow' ? 'Native TensorFlow' : 'WebAssembly'}>
        {device}
      </Fact>
    </dl>
  )
}

function Fact({
  name,
  tone,
  value,
  children,
}: {
  name: string
  tone: Tone
  value: string
  children: ReactNode
}): ReactNode {
  return (
    <div>
      <dt className="muted small">{name}</dt>
      <dd className={`machine-value tone-${tone}`}>{value}</dd>
      <dd className="muted small">{children}</dd>
    </div>
  )
}
