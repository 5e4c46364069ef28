// Loaded at first need, because the PDF library and its fonts are large.
import regularUrl from '@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf?url'
import boldUrl from '@expo-google-fonts/inter/600SemiBold/Inter_600SemiBold.ttf?url'
import { figureToPdf } from '../../src-main/figures/pdf.ts'
import type { Figure } from '../../src-main/figures/types.ts'

export async function toPdf(figure: Figure): Promise<Blob> {
  const [regular, bold] = await Promise.all(
    [regularUrl, boldUrl].map(async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer())),
  )
  const pdf = figureToPdf(figure, document, { regular, bold })
  const chunks: BlobPart[] = []
  await new Promise((resolve) => pdf.on('end', resolve).on('data', (chunk: BlobPart) => chunks.push(chunk)))
  return new Blob(chunks)
}
