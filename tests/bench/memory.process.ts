import { readDataset } from '../../src-main/datasets/read.ts'

const { users, totals } = await readDataset(process.argv[2], { users: 40, seed: 1 })
console.log(
  JSON.stringify({ sampled: users.length, users: totals.users, peakKilobytes: process.resourceUsage().maxRSS }),
)
