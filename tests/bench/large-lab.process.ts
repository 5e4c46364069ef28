import { openLab } from '../../src-main/store/lab.ts'
import { storeLargeRun } from '../support/large-run.ts'

const lab = openLab(process.argv[2])
console.log(storeLargeRun(lab.db, Number(process.argv[3])).id)
await lab.close()
