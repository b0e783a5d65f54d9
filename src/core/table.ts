/** Rows of text under headings, for the terminal and the HTML page to lay out each in its way. */
export interface Table {
  title: string;
  headings: string[];
  rows: { cells: string[]; isSound: boolean }[];
}
