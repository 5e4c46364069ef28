import type { Dispatch } from './dispatch.ts'

/** Whether a study was handed over and never taken back, in which case a host starts in participant mode. */
export async function isHandedOver(dispatch: Dispatch): Promise<boolean> {
  const answer = await dispatch('participant.identify', {}, 'participant')
  return answer.ok && answer.value !== null
}
