// Each customer's latest day, and their total. A function sorts the keys, so that the latest comes first.
import { csvInput, defineJob, hashPartition } from 'howdah';

const compare = (a, b) => (a < b ? -1 : Number(a > b));

export default defineJob({
  input: csvInput,
  *map(_offset, { customer, date, amount }) {
    yield [[customer, date], Math.round(Number(amount) * 100)];
  },
  partition: ([customer], reducers) => hashPartition(customer, reducers),
  sort: (a, b) => compare(a[0], b[0]) || compare(b[1], a[1]),
  group: (a, b) => compare(a[0], b[0]),
  *reduce([customer, latest], amounts) {
    let total = 0;
    for (const amount of amounts) total += amount;
    yield [customer, `${latest},${total}`];
  },
});
