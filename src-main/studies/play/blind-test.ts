import type { DuelMethod } from '../../methods/types.ts'
import type { PersonQuery } from '../../store/person.ts'
import { naivePersona } from '../../store/subjects.ts'

/** The method that plays a query. A held-out prompt gets a copy, so that nothing is learned from it. */
export function methodFor({ block, phase }: PersonQuery, methods: DuelMethod[]): DuelMethod {
  return phase === 'test' ? againstNaive(methods[block].copy()) : methods[block]
}

/** Sets the reply that the method would give with no further duel against the one written with no persona. */
function againstNaive(method: DuelMethod): DuelMethod {
  return {
    begin: (query) => method.begin(query),
    propose: async () => ({ champion: method.best(), challenger: naivePersona }),
    observe: async () => {},
    best: () => method.best(),
    copy: () => againstNaive(method.copy()),
  }
}
