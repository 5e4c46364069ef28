import { sum } from 'd3'
import { InputError } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { readQueries } from '../store/person.ts'
import { markFinished, type Participant } from '../store/studies.ts'
import type { Design } from './design.ts'
import { discard, keep, kept, type ClosingAnswers } from './play/course.ts'
import { Sitting, type Scene } from './play/sitting.ts'
import { openVault, type Safe } from './privacy/vaults.ts'
import { getVersion } from './registry.ts'

/** All that a participant's window is told. Methods, personas, phases and counts of generations have no place here. */
export type VisitView = { code: string } & (
  | { stage: 'writing'; question: string; draft: string }
  | { stage: 'waiting' }
  | (Extract<Scene, { stage: 'pair' }> & { done: number; total: number })
  | { stage: 'problem' }
  | { stage: 'questions'; questions: Design['questions']; draft: ClosingAnswers }
  | { stage: 'done' }
)

/** A participant's way from consent to the closing questions. It takes up wherever their vault says that they are. */
export interface Visit {
  participant: Participant
  sitting: Sitting
  view(): Promise<VisitView>
  /** Keeps what is typed and not yet sent. What comes after its form was sent is dropped. */
  saveDraft(draft: { writing?: string; answers?: ClosingAnswers }): void
  giveWriting(text: string): void
  answer(answers: ClosingAnswers): void
}

export function openVisit(lab: Lab, safe: Safe, participant: Participant): Visit {
  const { code } = participant
  const { writingQuestion, questions } = getVersion(lab, participant.study, participant.version).design
  const sitting = new Sitting(lab, openVault(safe, code))
  const { db } = sitting
  const budgets = readQueries(db).map(({ rounds }) => rounds)
  const needsWriting = (): boolean => writingQuestion !== '' && kept(db, 'writing') === undefined
  if (!needsWriting()) sitting.playOn()

  return {
    participant,
    sitting,
    async view() {
      if (needsWriting())
        return { code, stage: 'writing', question: writingQuestion, draft: kept(db, 'writingDraft') ?? '' }
      const scene = await sitting.view()
      if (scene.stage === 'pair') {
        return { code, ...scene, done: sum(budgets.slice(0, scene.query)) + scene.round, total: sum(budgets) }
      }
      if (scene.stage !== 'idle') return { code, stage: scene.stage }
      if (questions.length > 0 && !kept(db, 'answers')) {
        const draft = questions.map((_, index) => kept(db, 'answersDraft')?.[index] ?? null)
        return { code, stage: 'questions', questions, draft }
      }
      markFinished(lab.db, code)
      return { code, stage: 'done' }
    },
    saveDraft({ writing, answers }) {
      if (writing !== undefined && needsWriting()) keep(db, 'writingDraft', writing)
      if (answers !== undefined && !kept(db, 'answers')) keep(db, 'answersDraft', answers)
    },
    giveWriting(text) {
      if (!needsWriting()) return
      keep(db, 'writing', text)
      discard(db, 'writingDraft')
      sitting.playOn()
    },
    answer(answers) {
      if (needsWriting() || sitting.scene.stage !== 'idle')
        throw new InputError('The closing questions come after the last pair.')
      const fits = (answer: unknown, index: number): boolean =>
        answer === null || typeof answer === (questions[index].kind === 'scale' ? 'number' : 'string')
      if (answers.length !== questions.length || !answers.every(fits)) {
        throw new InputError('Give one answer to each question: a number for a scale, text for the others, or null.')
      }
      if (!kept(db, 'answers'))
        keep(
          db,
          'answers',
          answers.map((answer) => answer || null),
        )
      discard(db, 'answersDraft')
      markFinished(lab.db, code)
    },
  }
}
