import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { figureToPdf } from '../../figures/pdf.ts'
import type { Figure } from '../../figures/types.ts'
import { packageFolder } from '../../foundation/locations.ts'
import { svgDocument } from './svg.ts'

const { resolve } = createRequire(path.join(packageFolder, 'package.json'))

export function pdfOf(figure: Figure): Buffer {
  const [regular, bold] = ['400Regular', '600SemiBold'].map((weight) =>
    readFileSync(resolve(`@expo-google-fonts/inter/${weight}/Inter_${weight}.ttf`)),
  )
  return figureToPdf(figure, svgDocument(), { regular, bold }).read() as Buffer
}
