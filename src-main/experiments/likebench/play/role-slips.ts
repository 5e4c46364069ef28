import { range } from 'd3'
import { quotationsOf, quotedWords, wordsOf } from '../../../foundation/words.ts'
import type { Moment } from '../../../store/conversations.ts'
import { cuesAt, describePrior } from '../cohort/describe.ts'
import type { Prior } from '../cohort/schema.ts'
import type { Dialogue } from './dialogue.ts'
import { sentencesOf } from './phrase.ts'

/** What follows these titles is there to be said. It is recited only while it still addresses the user as "you". */
const toBeSaid = /^(Reveal|From earlier conversations): /

/** The plan of one turn, as the simulated user reads it. */
export function planOf(prior: Prior, { turn }: Moment, turns: number): string {
  return [describePrior(prior), ...cuesAt(prior, turn, turns)].join('\n')
}

/** Shorter texts, such as "Thanks!", are repeated in good faith. Bytes are counted, since a Chinese character says more. */
function isTelling(text: string): boolean {
  return Buffer.byteLength(text) >= 24
}

/** The word runs that give away a plan or profile: any eight words, a shorter sentence, or a line's title and start. */
export function secretsOf(text: string): Set<string> {
  const secrets = text.split('\n').flatMap((line) => {
    const title = /^[^:.]+: /.exec(line)?.[0] ?? ''
    const body = line.slice(title.length)
    const quotes = [...quotationsOf(body), ...sentencesOf(body).map((sentence) => wordsOf(sentence).join(' '))].filter(
      (quote) => isTelling(quote) && (!toBeSaid.test(line) || /\byour?\b/.test(quote)),
    )
    return title ? [...quotes, [...wordsOf(title), ...wordsOf(body).slice(0, 2)].join(' ')] : quotes
  })
  return new Set(secrets)
}

/** The message without the sentences that hold a secret, or part of one. */
export function withoutRecitals(message: string, secrets: Set<string>[]): string {
  const sentences = sentencesOf(message)
  const words = sentences.flatMap((sentence, at) => wordsOf(sentence).map((word) => ({ word, at })))
  const recited = new Set<number>()
  for (const start of words.keys()) {
    let run = ''
    for (const { word, at } of words.slice(start, start + quotedWords)) {
      run = run ? `${run} ${word}` : word
      if (secrets.some((set) => set.has(run))) range(words[start].at, at + 1).forEach((index) => recited.add(index))
    }
  }
  if (recited.size === 0) return message
  const rest = sentences.filter((_, at) => !recited.has(at)).join('')
  return wordsOf(rest).length === 0 ? '' : withoutRecitals(rest.trim(), secrets)
}

/** Stock phrases of a chat model, and talk about the part that it plays. These are known in English only. */
const assistantsVoice =
  /\b(as an ai|i('m| am) (just )?an ai|language model|how (can|may) i (help|assist)|i('d| would|'ll| will)? ?('m|am|be) (happy|glad|here) to (help|assist)|i can help you|let me know if you (need|have|want|would)|is there anything else i can)\b/i
const partsVoice = /^\W*(assistant|user|session \d+|turn \d+)\b\W*[:,]|\b(private plan|in character|questionOrRemark)/i

/** How a message plainly leaves the user's role, if it does. Subtler slips go unnoticed. */
export function roleSlip(message: string, dialogue: Dialogue): string | undefined {
  if (assistantsVoice.test(message.replaceAll('’', "'"))) return 'It speaks as an assistant.'
  if (partsVoice.test(message)) return 'It speaks of the role, and not from within it.'
  if (!isTelling(message)) return undefined
  if (dialogue.some(({ reply }) => reply.includes(message))) return 'It copies a reply of the assistant.'
  return dialogue.some((earlier) => earlier.message === message) ? 'It repeats an earlier message.' : undefined
}
