import { existsSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import sirv from 'sirv'
import type { RouteResult, Dispatch, Fault } from '../api/dispatch.ts'
import { contentPolicy } from '../foundation/content-policy.ts'
import { InputError, messageOf } from '../foundation/errors.ts'
import { packageFolder } from '../foundation/locations.ts'
import { isLocalRequest, listenOnLoopback, maxBodyMegabytes } from '../foundation/loopback.ts'
import { createAccess } from './access.ts'

export interface Server {
  /** Holds the token, in the fragment, which browsers never send or log. */
  url: string
  close(): Promise<void>
}

const headers = new Map([
  ['Content-Security-Policy', contentPolicy],
  ['X-Content-Type-Options', 'nosniff'],
  ['Referrer-Policy', 'same-origin'],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Cache-Control', 'no-store'],
])

/** Serves the window's page and its API on loopback. Port 0 takes a free one. */
export async function startServer(dispatch: Dispatch, port: number): Promise<Server> {
  const folder = process.env.PERSONA_LAB_RENDERER ?? path.join(packageFolder, 'out', 'renderer')
  if (!existsSync(path.join(folder, 'index.html')))
    throw new InputError(`${folder} does not hold the built interface. Run "npm run build".`)
  const sendPage = sirv(folder)
  const access = createAccess()
  // So that a tab of an earlier participant can tell the end of their turn from a restart.
  const participantHeaders = new Set<string | undefined>()

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = '' } = request
    if (!isLocalRequest(request.headers)) return refuse(response, 403, 'Only pages of this lab may call it.')
    if (!url.startsWith('/api/')) return sendPage(request, response)
    const audience = access.audienceOf(request.headers)
    if (!audience && participantHeaders.has(request.headers.authorization))
      return refuse(
        response,
        401,
        'This tab’s participant has left. Open the link that "persona-lab serve" printed.',
        'forbidden',
      )
    if (!audience) return refuse(response, 401, 'Open the whole link that "persona-lab serve" printed.')
    if (method !== 'POST') return refuse(response, 405, 'Routes take POST.')
    const bytes = Number(request.headers['content-length'])
    if (Number.isNaN(bytes)) return refuse(response, 411, 'A request must state its length.')
    if (bytes > maxBodyMegabytes * 2 ** 20)
      return refuse(response, 413, `A request may hold at most ${maxBodyMegabytes} MB.`)

    const name = url.slice('/api/'.length)
    const input = await json(request)
    if (name === 'host.admitParticipant' && audience === 'researcher') {
      const token = access.admitParticipant()
      participantHeaders.add(`Bearer ${token}`)
      return send(response, 200, { ok: true, value: null, token })
    }
    const answer = await dispatch(name, input, audience)
    if (name !== 'participant.leave' || !answer.ok) return send(response, 200, answer)
    access.dismissParticipant()
    send(response, 200, { ...answer, token: access.researcherToken })
  }

  const server = createServer((request, response) => {
    response.setHeaders(headers)
    respond(request, response).catch((error: unknown) => refuse(response, 400, messageOf(error)))
  })
  const { port: taken, close } = await listenOnLoopback(server, port, 'Choose another with --port.')
  return { url: `http://127.0.0.1:${taken}/#token=${access.researcherToken}`, close }
}

/** A `token` replaces the one that the tab holds. */
function send(response: ServerResponse, status: number, answer: RouteResult & { token?: string }): void {
  const body = JSON.stringify(answer)
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(body)
}

function refuse(response: ServerResponse, status: number, message: string, kind: Fault['kind'] = 'input'): void {
  send(response, status, { ok: false, fault: { kind, message } })
}
