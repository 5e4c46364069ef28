export const metrics = ['emotion', 'formality', 'knowledge', 'reference', 'length', 'humor', 'callback'] as const
export type Metric = (typeof metrics)[number]

export const metricNames: Record<Metric, string> = {
  emotion: 'Emotional adaptation',
  formality: 'Formality matching',
  knowledge: 'Knowledge adaptation',
  reference: 'Reference understanding',
  length: 'Conversation length fit',
  humor: 'Humor fit',
  callback: 'Callback',
}

export const profileTypes = ['social', 'anti-social'] as const
export type ProfileType = (typeof profileTypes)[number]

/** Priors time their disclosures and twists in a session of the paper's length. */
export const priorTurns = 5
