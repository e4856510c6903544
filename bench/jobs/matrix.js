// The product of two square matrices in one round. A small input becomes a large shuffle.
import { defineJob } from 'howdah';

export default defineJob({
  *map(_offset, line) {
    const [matrix, ...numbers] = line.split(',');
    const [size, row, column, value] = numbers.map(Number);
    for (let other = 0; other < size; other++) {
      if (matrix === 'A')
        yield [
          [row, other],
          [matrix, column, value],
        ];
      else
        yield [
          [other, column],
          [matrix, row, value],
        ];
    }
  },
  *reduce(cell, factors) {
    const [left, right] = [[], []];
    for (const [matrix, index, value] of factors) (matrix === 'A' ? left : right)[index] = value;
    yield [cell.join(), left.reduce((sum, value, index) => sum + value * right[index], 0)];
  },
});
