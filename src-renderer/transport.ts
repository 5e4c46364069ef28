import type { RouteResult } from '../src-main/api/dispatch.ts'
import type { Bridge } from '../src-main/desktop/bridge.ts'
import type { Identity } from '../src-main/studies/participant-mode.ts'
import { tabStore, type TabStore } from './tab-store.ts'

/** Present in the desktop app, absent in a browser. */
export const bridge: Bridge | undefined = (window as { personaLab?: Bridge }).personaLab

/** The participant whose tab this is, until it is handed over to another. */
export const useParticipantOfTab: TabStore<{ own?: Identity }> = tabStore('participant', {})

const tokenKey = 'persona-lab-token'

/** The link that `serve` prints ends in `#token=…`. The token moves out of the address bar and into this tab. */
function takeTokenFromLink(): void {
  const link = new URLSearchParams(location.hash.slice(1))
  if (!link.has('token')) return
  sessionStorage.setItem(tokenKey, link.get('token')!)
  location.replace(`#${link.get('page') ?? '/'}`)
}

if (!bridge) {
  takeTokenFromLink()
  addEventListener('hashchange', takeTokenFromLink)
}

/** Leaving participant mode ends this tab's token, so a call that is made meanwhile waits for the next one. */
let leaving: Promise<unknown> = Promise.resolve()

export async function send(name: string, input: unknown): Promise<RouteResult> {
  // Through JSON in both hosts, so that they treat `undefined` alike.
  const body = JSON.stringify(input)
  if (bridge) return bridge.call(name, JSON.parse(body))
  await leaving
  const answer = post(name, body)
  if (name === 'participant.leave') leaving = Promise.allSettled([answer])
  return answer
}

async function post(name: string, body: string): Promise<RouteResult> {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(tokenKey)}`, 'Content-Type': 'application/json' }
  const response = await fetch(`/api/${name}`, { method: 'POST', headers, body }).catch((cause: unknown) => {
    throw new Error('The lab does not answer. Start "persona-lab serve" again, and open its new link.', { cause })
  })
  const answer = (await response.json()) as RouteResult & { token?: string }
  if (answer.token) changeHands(answer.token, name === 'participant.leave' ? '/' : '/participant')
  return answer
}

/** Reloads, so that nothing that one person saw stays in memory for the next. */
function changeHands(token: string, path: string): void {
  sessionStorage.setItem(tokenKey, token)
  history.replaceState(null, '', `#${path}`)
  location.reload()
}
