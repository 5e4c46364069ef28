export const trials: string = ``
