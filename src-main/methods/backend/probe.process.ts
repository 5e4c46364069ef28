// Loads the back end as a run's process would, and prints what it got. A native crash ends only this process.
import { loadedBackend, loadBackend } from './index.ts'
import type { BackendStatus } from './install.ts'

void loadBackend().then(({ backend, device }) => {
  const { tf, nativeFailure } = loadedBackend()
  // A library can load and still fail at its first operation, as with a CUDA version that the driver lacks.
  tf.matMul(tf.eye(2), tf.eye(2)).dataSync()
  const note = nativeFailure ? `The native back end is installed, but did not load: ${nativeFailure}` : null
  console.log(JSON.stringify({ backend, device, note } satisfies BackendStatus))
})
