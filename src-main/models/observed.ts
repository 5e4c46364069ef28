import type { Gateway, Reply, TextCall } from './types.ts'

/** A gateway that shows each reply that it uses, live or stored, with its call's purpose and model. */
export function observed(
  gateway: Gateway,
  onReply: (call: Pick<TextCall, 'purpose' | 'model'>, reply: Reply) => void,
): Gateway {
  const seen = <Call extends Pick<TextCall, 'purpose' | 'model'>>(call: Call): Call => ({
    ...call,
    onReply: (reply: Reply) => onReply(call, reply),
  })
  return {
    ...gateway,
    generate: (call) => gateway.generate(seen(call)),
    structured: (call, schema) => gateway.structured(seen(call), schema),
    probabilities: (call) => gateway.probabilities(seen(call)),
  }
}
