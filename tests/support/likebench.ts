import { sampleOutline } from '../../src-main/experiments/likebench/cohort/sampler.ts'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import { writeJson } from './experiments.ts'
import { fakeModels, type FakeChat } from './fake-server.ts'
import { scratchFolder } from './scratch.ts'

export const likeModels = { user: 'user-model', judge: 'judge-model', embedder: fakeModels.embedder }
export const likeServer = { models: [...Object.values(likeModels), 'first-model', 'second-model'] }

export const threeAssistants = [
  { model: 'first-model', label: 'plain' },
  { model: 'second-model', label: 'notes', mode: 'dynamic-profile' },
  {
    model: 'first-model',
    label: 'duels',
    mode: 'duels',
    method: 'knockout',
    duelsPerSession: 3,
    personas: { count: 4 },
  },
]

/** A small LikeBench spec for a fake server with `likeServer`'s models. */
export function likeSpec(changes: object = {}) {
  return {
    kind: 'likebench',
    cohort: { profiles: 2, detail: 'brief' },
    sessions: 3,
    turns: 2,
    assistants: ['first-model'],
    models: likeModels,
    reasons: 'per-turn',
    judgeCheckPairs: 0,
    ...changes,
  }
}

/** Which call a request is, from the answer that it asks for. Plain text is a reply or a persona. */
export function stepOf({ format }: FakeChat) {
  const steps = {
    questionOrRemarkToAssistant: 'message',
    choice: 'choice',
    personality: 'notes',
    facts: 'recall',
    emotion: 'scoring',
    correct: 'fact-check',
    keywords: 'keywords',
  }
  return Object.entries(steps).find(([key]) => format?.properties?.[key])?.[1] ?? 'text'
}

export const saying = (message: string) => JSON.stringify({ questionOrRemarkToAssistant: message })

/** A judge's answer with one reason for the turn. */
export function scoring(scoreOf: (metric: (typeof metrics)[number]) => number | null, reason = 'Because.') {
  return JSON.stringify({ reason, ...Object.fromEntries(metrics.map((metric) => [metric, scoreOf(metric)])) })
}

/** The reply that a scoring request is about, if it has one line. */
export function lastReply({ text }: FakeChat) {
  return text.slice(text.lastIndexOf('\nAssistant: ') + '\nAssistant: '.length).split('\n')[0]
}

/** A cohort file of one profile, in which every text says SECRET. */
export function secretCohort() {
  const prior = {
    agenda: 'SECRET agenda',
    constraints: ['SECRET constraint'],
    disclosures: [{ turn: 1, fact: 'SECRET disclosure' }],
    twists: [{ turn: 5, kind: 'surprise', event: 'SECRET twist' }],
  }
  const profile = { ...sampleOutline(1, 0), id: 'SECRET-id', name: 'SECRET name', summary: 'SECRET summary' }
  return writeJson(scratchFolder(), 'cohort.json', { profiles: [{ ...profile, priors: [prior, prior, prior] }] })
}

/** A user who gives nothing away, and a judge whose scores and reasons are as told. */
export const discreet = (score: number, reason: string) => (chat: FakeChat) =>
  ({ message: saying(`hello ${chat.seed}`), scoring: scoring(() => score, reason) })[stepOf(chat)]
