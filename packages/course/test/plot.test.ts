import { expect, test } from 'vitest';
import { barChart, countChart } from '../src/plot/charts.js';
import { drawSlide } from '../src/plot/slide.js';

function draw(name = 'FIFO') {
  const series = [
    { name, values: [12.4, 37.6] },
    { name: 'Fair', values: [7, 83] },
  ];
  const labels = { title: name, xTitle: name, series };
  const charts = [barChart({ ...labels, groups: [name, 'other'] }), countChart(labels)];
  return drawSlide({ title: name, subtitle: name, charts });
}

const textsOf = (svg) => [...svg.matchAll(/>([^<]*)<\/text>/g)].map(([, text]) => text);

test('each bar, and the end of each line, is labelled with its value', async () => {
  const labels = ['12', '38', '7', '83', '38 s', '83 s'];
  expect(textsOf(await draw())).toEqual(expect.arrayContaining(labels));
});

test('the same figures give the same SVG, whatever was drawn before', async () => {
  const first = await draw();
  expect(await draw('Capacity')).not.toBe(first);
  expect(await draw()).toBe(first);
});

test('a name that looks like markup or an expression stays text', async () => {
  const svg = await draw(`<script>'+datum.x+'$&`);
  expect(svg).not.toContain('<script');
  const shown = textsOf(svg).filter((text) => text === `&lt;script&gt;'+datum.x+'$&amp;`);
  // The title and subtitle, the legend, two chart titles, two axis titles and one group.
  expect(shown).toHaveLength(8);
});

test('the class that marks a plot is in its first 128 bytes', async () => {
  expect((await draw()).slice(0, 128)).toContain('"howdah-plot"');
});
