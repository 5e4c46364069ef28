export const reviews: string = ``
