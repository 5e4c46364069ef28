import { sum } from 'd3'
import { InputError } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { readQueries } from '../store/person.ts'
import { markFinished, type Participant } from '../store/studies.ts'
import type { Design } from './design.ts'
import { removeDocument, saveDocument, readDocument, type ClosingAnswers } from './play/documents.ts'
import { Elicitation, type ElicitationState } from './play/elicitation.ts'
import { openVault, type MasterKey } from './privacy/vaults.ts'
import { getVersion } from './registry.ts'

/** All that a participant's window is told. Methods, personas, phases and counts of generations have no place here. */
export type ParticipationView = { code: string } & (
  | { stage: 'writing'; question: string; draft: string }
  | { stage: 'waiting' }
  | (Extract<ElicitationState, { stage: 'pair' }> & { done: number; total: number })
  | { stage: 'problem' }
  | { stage: 'questions'; questions: Design['questions']; draft: ClosingAnswers }
  | { stage: 'done' }
)

/** A participant's way from consent to the closing questions. It takes up wherever their vault says that they are. */
export interface Participation {
  participant: Participant
  elicitation: Elicitation
  view(): Promise<ParticipationView>
  /** Keeps what is typed and not yet sent. What comes after its form was sent is dropped. */
  saveDraft(draft: { writing?: string; answers?: ClosingAnswers }): void
  giveWriting(text: string): void
  answer(answers: ClosingAnswers): void
}

export function openParticipation(lab: Lab, masterKey: MasterKey, participant: Participant): Participation {
  const { code } = participant
  const { writingQuestion, questions } = getVersion(lab, participant.study, participant.version).design
  const elicitation = new Elicitation(lab, openVault(masterKey, code))
  const { db } = elicitation
  const budgets = readQueries(db).map(({ rounds }) => rounds)
  const needsWriting = (): boolean => writingQuestion !== '' && readDocument(db, 'writing') === undefined
  if (!needsWriting()) elicitation.playOn()

  return {
    participant,
    elicitation,
    async view() {
      if (needsWriting())
        return { code, stage: 'writing', question: writingQuestion, draft: readDocument(db, 'writingDraft') ?? '' }
      const state = await elicitation.view()
      if (state.stage === 'pair') {
        return { code, ...state, done: sum(budgets.slice(0, state.query)) + state.round, total: sum(budgets) }
      }
      if (state.stage !== 'idle') return { code, stage: state.stage }
      if (questions.length > 0 && !readDocument(db, 'answers')) {
        const draft = questions.map((_, index) => readDocument(db, 'answersDraft')?.[index] ?? null)
        return { code, stage: 'questions', questions, draft }
      }
      markFinished(lab.db, code)
      return { code, stage: 'done' }
    },
    saveDraft({ writing, answers }) {
      if (writing !== undefined && needsWriting()) saveDocument(db, 'writingDraft', writing)
      if (answers !== undefined && !readDocument(db, 'answers')) saveDocument(db, 'answersDraft', answers)
    },
    giveWriting(text) {
      if (!needsWriting()) return
      saveDocument(db, 'writing', text)
      removeDocument(db, 'writingDraft')
      elicitation.playOn()
    },
    answer(answers) {
      if (needsWriting() || elicitation.state.stage !== 'idle')
        throw new InputError('The closing questions come after the last pair.')
      const fits = (answer: unknown, index: number): boolean =>
        answer === null || typeof answer === (questions[index].kind === 'scale' ? 'number' : 'string')
      if (answers.length !== questions.length || !answers.every(fits)) {
        throw new InputError('Give one answer to each question: a number for a scale, text for the others, or null.')
      }
      if (!readDocument(db, 'answers'))
        saveDocument(
          db,
          'answers',
          answers.map((answer) => answer || null),
        )
      removeDocument(db, 'answersDraft')
      markFinished(lab.db, code)
    },
  }
}
