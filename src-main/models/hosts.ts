import { isIPv4, isIPv6 } from 'node:net'

export function isLoopback(url: string): boolean {
  const { hostname } = new URL(url)
  return hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'))
}

const anyAddresses = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['[::]', '[::1]'],
])

/**
 * Reads an address as Ollama reads OLLAMA_HOST: with no scheme the port defaults to 11434, and with one to the
 * scheme's. "Listen everywhere" is reached on loopback. Undefined if it is no HTTP address.
 */
export function serverUrl(address: string): string | undefined {
  const text = address.trim().replace(/^["']+|["']+$/g, '')
  const hasScheme = text.includes('://')
  const [scheme, rest] = hasScheme ? text.split('://') : ['http', text]
  const authority = isIPv6(rest) ? `[${rest}]` : rest.replace(/^(?=:|$)/, '127.0.0.1')
  const url = URL.parse(`${scheme}://${authority}`)
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) return undefined
  if (!hasScheme && !/:\d+(\/|$)/.test(authority)) url.port = '11434'
  url.hostname = anyAddresses.get(url.hostname) ?? url.hostname
  return url.origin + url.pathname.replace(/\/+$/, '')
}
