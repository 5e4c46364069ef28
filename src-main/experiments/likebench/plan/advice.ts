import { counted } from '../../../figures/format.ts'
import { InputError } from '../../../foundation/errors.ts'
import { isLoopback } from '../../../models/hosts.ts'
import type { EndpointAddress, Gateway } from '../../../models/types.ts'
import { isExternal, type AssistantSpec } from '../assistant-spec.ts'
import type { LikeBenchSpec } from '../spec.ts'
import { rereadsPrefixes } from './workload.ts'

/** What a plan says beside its figures. It sends nothing to an endpoint, which might remember it. */
export async function adviceFor(spec: LikeBenchSpec, assistants: AssistantSpec[], gateway: Gateway): Promise<string[]> {
  const requests = (spec.seeds?.length ?? 1) * (spec.sessions * spec.turns + Number(spec.memory))
  const advice = assistants.flatMap((assistant) => [
    ...(assistant.mode === 'endpoint' ? endpointAdvice(assistant, gateway) : []),
    ...(isExternal(assistant)
      ? [
          `The plan leaves out the time of "${assistant.label}", which gets ${counted(requests, 'request')} for each profile.`,
        ]
      : []),
  ])
  if (await rereadsPrefixes(spec, gateway)) {
    advice.push(
      `${spec.models.user} plays both user and assistant on a server that is known to keep only one prompt, so each reads its whole prompt again at every turn. Set OLLAMA_NUM_PARALLEL=2 for both Ollama and Persona Lab, or stop Ollama so that Persona Lab starts its own.`,
    )
  }
  return [...new Set(advice)]
}

function endpointAdvice(address: EndpointAddress, gateway: Gateway): string[] {
  try {
    gateway.endpoint(address)
    return isLoopback(address.endpoint)
      ? []
      : [`The simulated users' text leaves this machine for ${address.endpoint}.`]
  } catch (error) {
    if (error instanceof InputError) return [`The run cannot start yet. ${error.message}`]
    throw error
  }
}
