import type { Design } from '../../../src-main/studies/design.ts'

export type Condition = {
  name: string
  /** Absent, it follows from the name and the options. */
  label?: string
  options: Record<string, unknown>
}

/** A design as the form holds it. What is undefined takes its default. */
export interface Draft
  extends
    Partial<Pick<Design, 'judging' | 'rounds' | 'seed' | 'replyTokens' | 'temperature'>>,
    Pick<Design, 'assignment' | 'prompts' | 'testPrompts' | 'consent' | 'writingQuestion' | 'questions' | 'lookAhead'> {
  name: string
  conditions: Condition[]
  models: Partial<Design['models']>
  personas: Partial<Design['personas']>
}

export const starterDraft: Draft = {
  name: '',
  conditions: [
    { name: 'id-tap', options: {} },
    { name: 'knockout', options: {} },
  ],
  assignment: 'within',
  prompts: [
    'Explain why the sky is blue.',
    'How do I get back into running after a long break?',
    'Suggest a dinner for a busy weekday.',
    'What should I know before I adopt a cat?',
  ],
  testPrompts: [
    'Explain how a bicycle stays upright.',
    'How can I sleep better?',
    'Suggest something to do on a rainy Sunday.',
    'What should I know before I learn the guitar?',
  ],
  consent: '',
  writingQuestion: '',
  questions: [
    { kind: 'scale', text: 'The replies suited me better as the study went on.' },
    { kind: 'text', text: 'What made you prefer one reply to another?' },
  ],
  models: {},
  judging: 'probabilities',
  personas: {},
  lookAhead: true,
}
