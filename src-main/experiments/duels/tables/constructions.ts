import { isSignificant } from '../../../figures/marks.ts'
import type { Column, Table } from '../../../figures/types.ts'
import type { PoolDiagnostics } from '../../../personas/diagnostics.ts'
import { contrastConstructions, type Contrasted } from '../scores/constructions.ts'
import { measureNamed } from '../scores/measures.ts'
import type { Results } from '../scores/results.ts'
import { scopeColumns, signalNotes } from '../wording.ts'

const contrasted: { measure: Contrasted; id: string; title: string; format: Column['format'] }[] = [
  { measure: 'meanCosine', id: 'similarity', title: 'Mean cosine between personas', format: 'score' },
  { measure: 'explorationRate', id: 'exploration', title: 'Exploration rate', format: 'percent' },
  { measure: 'rougeL', id: 'rougeL', title: 'ROUGE-L', format: 'score' },
]

/** They have no rows unless the sweep has both constructions. */
export function constructionTables(results: Results, pools: Map<string, PoolDiagnostics>): Table[] {
  return contrasted.map(({ measure, id, title, format }) => {
    const contrasts = contrastConstructions(results, measure, pools)
    const scopes = contrasts.map(({ scope }) => scope)
    const signal = signalNotes(results, scopes, [measure])
    return {
      id: `constructions-${id}`,
      title: `${title} by construction`,
      caption: `${title} with pools that were built by rephrasing and from keywords, paired by user`,
      columns: [
        ...scopeColumns(contrasts.map(({ scope, others }) => ({ ...scope, condition: others }))),
        ...(measure === 'meanCosine' ? [] : [{ key: 'label', title: 'Method' }]),
        { key: 'pairs', title: 'Paired users', format: 'count' },
        { key: 'rephrase', title: 'Rephrase', format },
        { key: 'keywords', title: 'Keywords', format },
        { key: 'difference', title: `Difference${signal.length > 0 ? ' †' : ''}`, format },
        { key: 'p', title: 'p', format: 'p' },
        { key: 'adjustedP', title: 'p (Holm)', format: 'p' },
      ],
      rows: contrasts.map(({ scope, base, others, label, rephrase, keywords, difference, p, adjustedP }) => ({
        cells: {
          ...scope,
          condition: others,
          ...(label && { label }),
          ...{ pairs: difference.n, rephrase, keywords, difference, p, adjustedP },
        },
        significant: isSignificant(adjustedP) ? ['difference'] : [],
        selection: { ...scope, ...(label && { label, metric: 'rougeL' }), pairedUnder: base },
      })),
      notes: [
        'Keywords minus rephrase, over the users who have both, with a 95% t interval.',
        'Two-sided paired t tests, Holm-corrected over this table. A star marks a corrected p < 0.05.',
        ...(measure === 'explorationRate' ? [measureNamed(measure).explanation!] : []),
        ...signal,
      ],
    }
  })
}
