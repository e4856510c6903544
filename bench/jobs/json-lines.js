// What each city's orders are worth, in cents.
import { defineJob, jsonLinesInput } from 'howdah';

function* sum(city, amounts) {
  let total = 0;
  for (const amount of amounts) total += amount;
  yield [city, total];
}

export default defineJob({
  input: jsonLinesInput,
  *map(_offset, order) {
    yield [order.customer.city, order.quantity * Math.round(order.price * 100)];
  },
  combine: sum,
  reduce: sum,
});
