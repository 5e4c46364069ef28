// A duel method. The champion meets the personas most like itself, since those may write as it does, but a little better.
// After `patience` wins in a row it meets a random persona instead, in case the best lies elsewhere.

const cosine = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0)

/** @type {import('persona-lab').MethodModule<{ patience?: number }>} */
export default {
  name: 'patient',
  create({ personas, random }, { patience = 2 }) {
    let champion = 0
    let query, met, wins
    return {
      begin({ index }) {
        query = index
        met = new Set([champion])
        wins = 0
      },
      propose() {
        const open = [...personas.keys()].filter((arm) => !met.has(arm))
        if (open.length === 0) return null
        const likeness = (arm) => cosine(personas[arm], personas[champion])
        const nearest = open.reduce((a, b) => (likeness(b) > likeness(a) ? b : a))
        const drawn = open[Math.floor(random('challenger', query, met.size)() * open.length)]
        return { champion, challenger: wins < patience ? nearest : drawn }
      },
      observe(pair, verdict) {
        met.add(pair.challenger)
        wins = verdict === 'challenger' ? 0 : wins + 1
        champion = verdict === 'challenger' ? pair.challenger : pair.champion
      },
      best: () => champion,
    }
  },
}
