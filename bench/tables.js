// The benchmark's seeded tables, graph and matrices, made in the cache on first use. `scale` multiplies their size.
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../peer/cache.js';

const SALES = 2_500_000;
const FIRST_SALE = 1_000_000;
const CUSTOMERS = 250_000;
const ORDERS = 1_500_000;
const PAGES = 100_000;
const MOST_LINKS = 15;
const MATRIX_SIZE = 130;
const LINES_PER_WRITE = 10_000;
const DAY_MS = 86_400_000;

const STEMS = 'Ash Bridge Clear Deer Elm Fair Green High Lake Maple North Oak Red Stone West';
const ENDINGS = 'brook bury dale field ford haven mouth port stead ton view ville wick wood';
const CITIES = STEMS.split(' ').flatMap((stem) => ENDINGS.split(' ').map((end) => stem + end));
const PRODUCTS = ['book', 'chair', 'desk lamp', 'kettle', 'notebook', 'pencil', 'rug', 'teapot'];
const DATES = Array.from({ length: 366 }, (_, day) =>
  new Date(Date.UTC(2024, 0, 1) + day * DAY_MS).toISOString().slice(0, 10),
);

/** One CSV file of 2.5 million sales, 107 MB. */
export function sales(scale) {
  return table(`sales-x${scale}`, 'sales.csv', {
    header: 'id,date,customer,city,amount',
    count: SALES * scale,
    line: (id, { below, pick }) =>
      [FIRST_SALE + id, pick(DATES), below(CUSTOMERS * scale), pick(CITIES), price(below)].join(),
  });
}

/** The rows of {@link sales}, `times` over in one file. So each total is `times` as great. */
export function repeatedSales(scale, times) {
  const once = join(sales(scale), 'sales.csv');
  return cached(`inputs-1/sales-x${scale}-times-${times}`, (folder) => {
    const bytes = readFileSync(once);
    const rows = bytes.subarray(bytes.indexOf('\n') + 1);
    mkdirSync(folder);
    for (let copy = 0; copy < times; copy++)
      appendFileSync(join(folder, 'sales.csv'), copy === 0 ? bytes : rows);
  });
}

/** One CSV file of the 250,000 customers of {@link sales}. */
export function customers(scale) {
  return table(`customers-x${scale}`, 'customers.csv', {
    header: 'id,name,city,since',
    count: CUSTOMERS * scale,
    line: (id, { below, pick }) =>
      [id, `Shop ${below(2 ** 24).toString(36)}`, pick(CITIES), pick(DATES)].join(),
  });
}

/** One JSON Lines file of 1.5 million orders, 210 MB. */
export function orders(scale) {
  return table(`orders-x${scale}`, 'orders.jsonl', {
    count: ORDERS * scale,
    line: (id, { below, pick }) =>
      JSON.stringify({
        id,
        date: pick(DATES),
        customer: { id: below(CUSTOMERS), city: pick(CITIES) },
        product: pick(PRODUCTS),
        quantity: 1 + below(9),
        price: Number(price(below)),
        gift: below(10) === 0,
      }),
  });
}

/** 100,000 pages, each with a tab and then 1 to 15 links. As on the web, a few pages get many. */
export function graph(scale) {
  const count = Math.ceil(PAGES * scale);
  return table(`graph-x${scale}`, 'links.txt', {
    count,
    line(page, { below }) {
      const link = () => `page${below(1 + below(1 + below(count)))}`;
      return `page${page}\t${Array.from({ length: 1 + below(MOST_LINKS) }, link).join(' ')}`;
    },
  });
}

/** Two matrices of 130 by 130 whole numbers, with a line for each cell. Their product's work grows with `scale`. */
export function matrices(scale) {
  const size = Math.ceil(MATRIX_SIZE * Math.cbrt(scale));
  return table(`matrices-x${scale}`, 'cells.txt', {
    count: 2 * size * size,
    line(cell, { below }) {
      const row = Math.floor(cell / size);
      return [row < size ? 'A' : 'B', size, row % size, cell % size, below(1000)].join();
    },
  });
}

function price(below) {
  return (below(500_000) / 100).toFixed(2);
}

/** A folder with one file, of `count` lines below any header. */
function table(name, fileName, { header, count, line }) {
  return cached(`inputs-1/${name}`, (folder) => {
    const path = join(folder, fileName);
    const random = seededChoices();
    mkdirSync(folder);
    if (header) appendFileSync(path, `${header}\n`);
    for (let first = 0; first < count; first += LINES_PER_WRITE) {
      const length = Math.min(LINES_PER_WRITE, Math.ceil(count - first));
      const lines = Array.from({ length }, (_, index) => `${line(first + index, random)}\n`);
      appendFileSync(path, lines.join(''));
    }
  });
}

function seededChoices() {
  let state = 1;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const below = (limit) => Math.floor(next() * limit);
  return { below, pick: (items) => items[below(items.length)] };
}
