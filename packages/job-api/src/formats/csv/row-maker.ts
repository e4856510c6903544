import { holdsOrder, listingInOrder, objectInOrder } from '@howdah/io/framework';

/** A property of each row, and the place of its field. */
export interface Column {
  readonly name: string;
  readonly index: number;
}

/** Makes the object for one row, from its fields. */
export type RowMaker = (fields: readonly string[]) => Record<string, string>;

/** Rows with a property for each of `columns`, in that order. */
export function plainRowMaker(columns: readonly Column[], prototype: object): RowMaker {
  // A row is quicker to copy than to build.
  const template = { ...objectInOrder(columns.map(({ name }) => [name, ''])) };
  const needsOrder = holdsOrder(template);
  return (fields) => {
    const row = { ...template };
    for (const { name, index } of columns) row[name] = fields[index]!;
    Object.setPrototypeOf(row, prototype);
    return needsOrder ? listingInOrder(row) : row;
  };
}
