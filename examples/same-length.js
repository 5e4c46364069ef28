// A judge: a user who cares only that a response is about as long as they would have written it.

/** @type {import('persona-lab').JudgeModule} */
export default {
  name: 'same length',
  compare({ reference, first, second }) {
    const miss = (text) => Math.abs(Math.log((text.length + 1) / (reference.length + 1)))
    // The clearer the lead, the surer the verdict. Equal misses give 0.5, which is a tie.
    return 1 / (1 + Math.exp(4 * (miss(first) - miss(second))))
  },
}
