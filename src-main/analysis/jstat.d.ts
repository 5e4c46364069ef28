declare module 'jstat' {
  const jStat: {
    ibeta(x: number, a: number, b: number): number
    studentt: { inv(probability: number, degrees: number): number }
  }
  export default jStat
}
