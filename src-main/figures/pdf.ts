import PdfDocument from 'pdfkit'
import drawSvg from 'svg-to-pdfkit'
import { printable } from './format.ts'
import { ink, pointsPerPixel, standaloneFigure } from './standalone.ts'
import type { Figure } from './types.ts'

/** The bytes of Inter's TrueType files. Publishers refuse a PDF whose fonts are not embedded. */
export interface PdfFonts {
  regular: Uint8Array
  bold: Uint8Array
}

const lacking = /[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{sc=Inherited}]|\p{Emoji_Presentation}/gu
const captionSize = 7
const captionMargin = 4

/**
 * The first page is the figure for a paper, whose own caption goes under it. The second holds ours, with any warnings.
 * The document is ended, and ready to be read.
 */
export function figureToPdf(given: Figure, document: Document, fonts: PdfFonts): PDFKit.PDFDocument {
  const figure: Figure = JSON.parse(JSON.stringify(given).replace(lacking, codePoint))
  const { svg, ...pixels } = standaloneFigure(figure, document, { withCaption: false })
  const [width, height] = [pixels.width * pointsPerPixel, pixels.height * pointsPerPixel]
  // The converter has no paint order, and would draw a label's halo over it.
  for (const label of svg.querySelectorAll('text[style]')) label.removeAttribute('style')
  for (const size of ['width', 'height']) svg.removeAttribute(size)

  const info = { Title: printable(given.title), Creator: 'Persona Lab' }
  const pdf = new PdfDocument({ size: [width, height], margin: 0, info, font: '' })
  for (const [name, bytes] of Object.entries(fonts)) pdf.registerFont(name, bytes)
  drawSvg(pdf, svg.outerHTML, 0, 0, { width, height, fontCallback: (_family, isBold) => (isBold ? 'bold' : 'regular') })

  const caption = printable(figure.caption)
  const lines = { width: width - 2 * captionMargin }
  const captionHeight = pdf.font('regular').fontSize(captionSize).heightOfString(caption, lines)
  pdf.addPage({ size: [width, captionHeight + 2 * captionMargin + captionSize], margin: captionMargin })
  pdf.fillColor(ink.text).text(caption, lines).end()
  return pdf
}

function codePoint(character: string): string {
  return `[U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}]`
}
