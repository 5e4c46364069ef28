export { figureWithWarnings } from './captions.ts'
