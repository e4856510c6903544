// A reduce-side join: each sale, with the name of its customer.
import { csvInput, defineJob } from 'howdah';

export default defineJob({
  inputs: {
    customers: { input: csvInput, map: (_offset, { id, name }) => [[id, { name }]] },
    sales: {
      input: csvInput,
      map: (_offset, { customer, date, amount }) => [[customer, { date, amount }]],
    },
  },
  *reduce(id, rows) {
    let name;
    const sales = [];
    for (const row of rows) {
      if ('name' in row) name = row.name;
      else sales.push(row);
    }
    if (name === undefined) return;
    for (const { date, amount } of sales) yield [id, `${name},${date},${amount}`];
  },
});
