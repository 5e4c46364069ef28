import { z } from 'zod'
import { InputError } from '../../../foundation/errors.ts'
import { likebenchRun, readProfiles } from '../design.ts'
import { conversationsOf } from './conversations.ts'
import { describeProfile } from './describe.ts'
import { distributions, similarityHeatmap, similarityMap } from './figures.ts'
import { cohortText } from './file.ts'
import { generationRequest } from './generate.ts'
import { importCohort, listCohorts, openCohort, shippedName } from './library.ts'
import { filterMenus, searchProfiles } from './search.ts'
import { byLikeness } from './similarity.ts'
import { traitLevels } from './tags.ts'
import { taxonomy } from './taxonomy.ts'
import type { Profile } from './schema.ts'
import { metricNames } from './types.ts'
import { inPool, task } from '../../../runs/tasks.ts'
import type { Lab } from '../../../store/lab.ts'
import { backgroundGeneration } from './background.ts'
import { nothing, route } from '../../../foundation/route.ts'

const named = z.strictObject({ cohort: z.string().default(shippedName) })
const filtered = named.extend({ text: z.string().max(500).default(''), tags: z.array(z.string()).max(100).default([]) })
/** With `run`, the profile as that run stored it, since the lab need not have its cohort. */
const ofProfile = named.extend({ id: z.string(), run: z.string().optional() })

interface ProfileRow extends Pick<Profile, 'id' | 'type' | 'archetype' | 'demographics' | 'summary' | 'interests'> {
  name: string
  traits: number[]
}

function rowOf(profile: Profile): ProfileRow {
  const { id, type, name = id, archetype, demographics, summary, interests } = profile
  return { id, type, name, archetype, demographics, summary, interests, traits: traitLevels(profile) }
}

export const importTask = task('Importing the cohort', (lab, path: string) => importCohort(lab, path))

export function cohortRoutes(lab: Lab) {
  const generation = backgroundGeneration(lab)
  const profilesOf = async (cohort: string): Promise<Profile[]> => (await openCohort(lab, cohort)).profiles
  async function find({ cohort, run, id }: z.output<typeof ofProfile>) {
    const played = run && likebenchRun(lab.db, run)
    const { profiles: all, source } = played
      ? { profiles: readProfiles(lab.db, played.id), source: `As stored with the run "${played.name}".` }
      : await openCohort(lab, cohort)
    const profile = all.find((each) => each.id === id)
    const holder = played ? `run "${played.name}"` : `cohort "${cohort}"`
    if (!profile) throw new InputError(`The ${holder} has no profile "${id}". Choose one from the list.`)
    return { profile, all, source }
  }
  return {
    'cohorts.list': route(nothing, () => listCohorts(lab)),
    'cohorts.taxonomy': route(nothing, () => ({ ...taxonomy, metricNames })),
    'cohorts.search': route(filtered, async ({ cohort, ...filter }) => {
      const all = await profilesOf(cohort)
      return { total: all.length, menus: filterMenus(all), profiles: searchProfiles(all, filter).map(rowOf) }
    }),
    'cohorts.distributions': route(filtered, async ({ cohort, ...filter }) =>
      distributions(searchProfiles(await profilesOf(cohort), filter)),
    ),
    'cohorts.map': route(filtered, async ({ cohort, ...filter }) => {
      const all = await profilesOf(cohort)
      return similarityMap(all, searchProfiles(all, filter))
    }),
    'cohorts.conversations': route(ofProfile, async (wanted) => conversationsOf(lab.db, (await find(wanted)).profile)),
    'cohorts.heatmap': route(filtered, async ({ cohort, ...filter }) =>
      similarityHeatmap(searchProfiles(await profilesOf(cohort), filter)),
    ),
    'cohorts.profile': route(ofProfile, async (wanted) => {
      const { profile, all, source } = await find(wanted)
      return {
        profile: { ...profile, name: profile.name ?? profile.id },
        source,
        prompts: { brief: describeProfile(profile, 'brief'), full: describeProfile(profile, 'full') },
        others: byLikeness(profile, all).map((other) => ({ id: other.id, name: other.name ?? other.id })),
      }
    }),
    'cohorts.export': route(named, async ({ cohort }) => cohortText(await openCohort(lab, cohort))),
    'cohorts.import': route(z.strictObject({ path: z.string() }), ({ path }) => inPool(lab, importTask, path)),
    'cohorts.generate': route(generationRequest, generation.start),
    'cohorts.generation': route(nothing, generation.state),
    'cohorts.stop': route(z.object({ id: z.string().optional() }), generation.stop),
  }
}
