// The sum of one column by another: each city's sales, in cents.
import { csvInput, defineJob } from 'howdah';

function* sum(city, amounts) {
  let total = 0;
  for (const amount of amounts) total += amount;
  yield [city, total];
}

export default defineJob({
  input: csvInput,
  *map(_offset, sale) {
    yield [sale.city, Math.round(Number(sale.amount) * 100)];
  },
  combine: sum,
  reduce: sum,
});
