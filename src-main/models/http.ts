import type { Dispatcher, RequestInit as UndiciInit } from 'undici'
import { z } from 'zod'
import { messageOf } from '../foundation/errors.ts'

export interface Connection {
  url: string
  apiKey?: string
  headers?: Record<string, string>
  signal?: AbortSignal
}

/** A server's answer with any status but success. */
export class Refusal extends Error {
  override name = 'Refusal'
  readonly status: number
  /** How long the server asked to be left alone. */
  readonly retryAfterMilliseconds: number

  constructor(status: number, reason: string, retryAfter: string | null = null) {
    super(`status ${status}${reason && `, ${reason}`}`)
    this.status = status
    // The header holds seconds or a date.
    this.retryAfterMilliseconds = Number(retryAfter) * 1000 || Date.parse(retryAfter ?? '') - Date.now() || 0
  }
}

/** Some servers repeat the key that they refuse, and what they say is stored. */
export function withoutKey(text: string, apiKey: string | undefined): string {
  return apiKey ? text.replaceAll(apiKey, '[key]') : text
}

let dispatcher: Dispatcher | undefined

/** A fetch for model servers. It follows no redirect and uses no proxy, so text goes to the named host or nowhere. */
export function serverFetch({
  apiKey,
  headers: own,
  signal,
}: Connection): (url: string, init?: object) => Promise<Response> {
  return async (url, init) => {
    // Loaded at first need: it takes a while, and runs on a response bank never call a server.
    const { Agent, fetch } = await import('undici')
    // Node's own time-outs would end a slow model's call after five minutes; the signal carries ours.
    dispatcher ??= new Agent({ headersTimeout: 0, bodyTimeout: 0 })
    const headers = { ...own, 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) }
    const response = await fetch(url, { ...(init as UndiciInit), headers, signal, dispatcher, redirect: 'manual' })
    if (response.ok) return response as unknown as Response
    throw new Refusal(
      response.status,
      withoutKey(await response.text(), apiKey)
        .trim()
        .slice(0, 500),
      response.headers.get('retry-after'),
    )
  }
}

/** A GET, or a POST of `body`. */
export async function requestJson(connection: Connection, route: string, body?: object): Promise<unknown> {
  const init = body && { method: 'POST', body: JSON.stringify(body) }
  return (await serverFetch(connection)(connection.url + route, init)).json()
}

/** The lines of a streamed answer that are not blank, as they come. */
export async function* requestLines(connection: Connection, route: string, body: object): AsyncGenerator<string> {
  const response = await serverFetch(connection)(connection.url + route, { method: 'POST', body: JSON.stringify(body) })
  let unfinished = ''
  // Not node:readline, which also ends a line at U+2028, and JSON may hold that bare.
  for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split('\n')
    unfinished = lines.pop()!
    yield* lines.filter((line) => line.trim())
  }
  if (unfinished.trim()) yield unfinished
}

/** Once a stream has begun, its status cannot change, so a server puts its error in place of the next piece. */
export function streamedJson(text: string): unknown {
  const piece = JSON.parse(text)
  if (piece?.error) throw new Refusal(500, text.slice(0, 500))
  return piece
}

/** For routes that only some servers have. */
export async function requestOptionalJson(connection: Connection, route: string, body?: object): Promise<unknown> {
  try {
    return await requestJson(connection, route, body)
  } catch (error) {
    if (error instanceof Refusal && [400, 404, 405, 501].includes(error.status)) return undefined
    throw error
  }
}

export function isConnectionRefused(error: unknown): boolean {
  const code = error instanceof Error ? (error.cause as NodeJS.ErrnoException | undefined)?.code : undefined
  return code === 'ECONNREFUSED' || code === 'EADDRNOTAVAIL'
}

export function isLockedOut(error: unknown): boolean {
  return error instanceof Refusal && [401, 403].includes(error.status)
}

/** LM Studio says this when requests that run together have filled their shared window, which passes. */
function isCrowded(error: unknown): boolean {
  return error instanceof Refusal && /context size has been exceeded/i.test(error.message)
}

/**
 * An overflow is stored for good, so the status and the words must both blame the input: a full queue is also "too long".
 * Ollama, llama.cpp and vLLM each word it differently, and differently by version. With a 500, llama.cpp also speaks of its
 * context when other requests have filled a shared cache, and that passes.
 */
export function isOverflow(error: unknown): error is Refusal {
  if (!(error instanceof Refusal) || isCrowded(error)) return false
  if (error.status === 500) return /\binput\b.*(too large|exceeds)/i.test(error.message)
  const wording =
    /context (length|size|window)|max_model_len|maximum model length|\b(input|prompt)( \([^)]*\))?( is)? too (long|large)/i
  return [400, 413, 422].includes(error.status) && wording.test(error.message)
}

/** The server says that the request itself is wrong, so waiting will not help. */
export function isBadRequest(error: unknown): error is Refusal {
  return error instanceof Refusal && [400, 413, 422].includes(error.status) && !isCrowded(error)
}

/** A 500 may be the fault of the server, or of this one prompt. */
export function isInternalError(error: unknown): error is Refusal {
  return error instanceof Refusal && error.status === 500 && !isCrowded(error)
}

export const notRunning = 'is not running (connection refused)'

/** What went wrong with a request, in words that follow the server's name. */
export function describeFault(error: unknown): string {
  if (error instanceof Refusal) return `answered with ${error.message}`
  if (error instanceof SyntaxError) return 'sent invalid JSON'
  if (error instanceof z.ZodError) return `sent a reply of the wrong shape (${z.prettifyError(error).split('\n')[0]})`
  if (isConnectionRefused(error)) return notRunning
  if (error instanceof TypeError && error.cause) return `lost the connection (${messageOf(error.cause)})`
  return messageOf(error)
}
