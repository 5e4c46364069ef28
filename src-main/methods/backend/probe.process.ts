// Starts the back end as a run's process would, and prints what it got. A native crash ends only this process.
import { startBackend } from './index.ts'

void startBackend(null).then((status) => console.log(JSON.stringify(status)))
