import { previewChats } from '../../src-main/datasets/chat-exports/preview.ts'

const { found } = await previewChats(process.argv[2])
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
console.log(JSON.stringify({ ...found, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: maxRSS / 1024 }))
