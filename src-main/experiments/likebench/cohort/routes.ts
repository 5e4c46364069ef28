import { z } from 'zod'
import { InputError } from '../../../foundation/errors.ts'
import { describeProfile } from './describe.ts'
import { distributions, similarityMap } from './figures.ts'
import { cohortText } from './file.ts'
import { generationRequest } from './generate.ts'
import { importCohort, listCohorts, openCohort, shippedName } from './library.ts'
import { filterMenus, searchProfiles } from './search.ts'
import { byLikeness } from './similarity.ts'
import { traitLevels } from './tags.ts'
import { taxonomy } from './taxonomy.ts'
import { metricNames, type Profile } from './types.ts'
import { inPool, task } from '../../../runs/tasks.ts'
import type { Lab } from '../../../store/lab.ts'
import { backgroundGeneration } from './background.ts'
import { nothing, route } from '../../../foundation/route.ts'

const named = z.strictObject({ cohort: z.string().default(shippedName) })
const filtered = named.extend({ text: z.string().max(500).default(''), tags: z.array(z.string()).max(100).default([]) })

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
    'cohorts.profile': route(named.extend({ id: z.string() }), async ({ cohort, id }) => {
      const { profiles: all, source } = await openCohort(lab, cohort)
      const profile = all.find((each) => each.id === id)
      if (!profile) throw new InputError(`The cohort "${cohort}" has no profile "${id}". Choose one from the list.`)
      return {
        profile: { ...profile, name: profile.name ?? id },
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
