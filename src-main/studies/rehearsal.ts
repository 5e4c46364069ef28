import { z } from 'zod'
import { InputError, Interruption } from '../foundation/errors.ts'
import { prompt } from '../foundation/prompts.ts'
import { seedFor } from '../foundation/random.ts'
import { modelJudge } from '../judges/model.ts'
import { describeProfile } from '../experiments/likebench/cohort/describe.ts'
import { loadCohort } from '../experiments/likebench/cohort/file.ts'
import { openGateway } from '../models/gateway.ts'
import type { Gateway, TextCall } from '../models/types.ts'
import type { Work } from '../foundation/progress.ts'
import type { Lab } from '../store/lab.ts'
import type { Design } from './design.ts'
import { checkModels, enrol, withdraw } from './enrolment.ts'
import { sides } from './judging.ts'
import { saveDocument } from './play/documents.ts'
import type { ChoiceOrFailure } from './play/player.ts'
import type { MasterKey } from './privacy/vaults.ts'
import { getVersion } from './registry.ts'
import { openParticipation, type Participation } from './participation.ts'

interface SimulatedParticipant {
  choose(request: string, left: string, right: string): Promise<ChoiceOrFailure>
  write(question: string): Promise<string>
  rate(statement: string): Promise<number | null>
}

const agreement = z.object({ agreement: z.enum(['1', '2', '3', '4', '5']) })

/** Those whom a rehearsal can play. */
export async function rehearsalProfiles(): Promise<{ id: string; name?: string; type: string }[]> {
  return (await loadCohort()).profiles.map(({ id, name, type }) => ({ id, name, type }))
}

/** The judge model plays a shipped LikeBench profile through the latest version. One that is cut short leaves nothing. */
export async function rehearse(
  lab: Lab,
  masterKey: MasterKey,
  study: string,
  profileId: string,
  work: Work,
): Promise<void> {
  const { profiles } = await loadCohort()
  const profile = profiles.find(({ id }) => id === profileId)
  if (!profile)
    throw new InputError(`The shipped cohort has no profile "${profileId}". Its ids look like "${profiles[0].id}".`)
  const version = getVersion(lab, study)
  const models = await checkModels(lab, version.design.models, version.models)
  const participant = enrol(lab, masterKey, { study, version, role: 'rehearsal', models })
  const participation = openParticipation(lab, masterKey, participant)
  const { db } = participation.elicitation
  try {
    saveDocument(db, 'profile', profile.id)
    const gateway = openGateway(lab, { db, signal: work.signal })
    const simulated = simulatedParticipant(gateway, version.design, participant.code, describeProfile(profile, 'brief'))
    await perform(participation, simulated, work).finally(() => participation.elicitation.close())
  } catch (error) {
    withdraw(lab, participant)
    throw error
  }
}

async function perform(
  participation: Participation,
  simulated: SimulatedParticipant,
  { progress, signal }: Work,
): Promise<void> {
  for (;;) {
    signal.throwIfAborted()
    const view = await participation.view()
    const { state } = participation.elicitation
    if (state.stage === 'problem') throw new Interruption(state.message)
    if (view.stage === 'done') return
    if (view.stage === 'writing') participation.giveWriting(await simulated.write(view.question))
    if (view.stage === 'pair') {
      progress({ stage: 'Rehearsing', done: view.done, total: view.total })
      const choice = await simulated.choose(view.request, view.left, view.right)
      participation.elicitation.choose({ query: view.query, round: view.round, choice, milliseconds: null })
    }
    if (view.stage === 'questions') {
      participation.answer(
        await Promise.all(
          view.questions.map(({ kind, text }) => (kind === 'scale' ? simulated.rate(text) : simulated.write(text))),
        ),
      )
    }
  }
}

function simulatedParticipant(
  gateway: Gateway,
  { models, replyTokens, judging }: Design,
  owner: string,
  person: string,
): SimulatedParticipant {
  const call = { owner, model: models.judge, purpose: 'rehearsal' }
  const asking = (content: string, maxTokens: number): TextCall => ({
    ...call,
    messages: [{ role: 'user', content }],
    seed: seedFor(owner, content),
    temperature: 0.7,
    maxTokens,
  })
  return {
    async choose(request, first, second) {
      const evidence = { profile: person, input: request }
      const judge = modelJudge(gateway, { ...call, judging, evidence, bothOrders: false })
      const { choice } = await judge.compare({ round: 0, first, second })
      return sides[choice]
    },
    async write(question) {
      const reply = await gateway.generate(asking(prompt('studies/rehearse-text', { person, question }), replyTokens))
      return reply.status === 'ok' ? reply.value.text.trim() : ''
    },
    async rate(statement) {
      const reply = await gateway.structured(
        asking(prompt('studies/rehearse-scale', { person, statement }), 24),
        agreement,
      )
      return reply.status === 'ok' ? Number(reply.value.agreement) : null
    },
  }
}
