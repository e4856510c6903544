import dagre from '@dagrejs/dagre';
import { workspacesOf } from '../build/files.js';

const BOX_HEIGHT = 30;
/**
 * The light theme, for when the file is shown alone. In a page, the classes apply the page's theme.
 */
const PAINT = {
  paper: 'fill="#ffffff" class="fill-paper"',
  box: 'fill="#f4f6f8" stroke="#566272" class="fill-panel stroke-faint"',
  text: 'fill="#1b2430" class="fill-ink"',
  line: 'fill="none" stroke="#566272" class="stroke-faint"',
  head: 'fill="#566272" class="fill-faint"',
};

/** The adapters of one port share a box. */
const boxOf = (name) =>
  name.replace('@howdah/', '').replace(/^(transport|storage|scheduler)-.*/, '$1-*');

/** What each box depends on. */
function dependenciesByBox(workspaces) {
  const needs = new Map(workspaces.map(({ name }) => [boxOf(name), new Set()]));
  for (const { name, dependencies } of workspaces) {
    const ours = Object.keys(dependencies).filter((one) => one.startsWith('@howdah/'));
    for (const one of ours) needs.get(boxOf(name)).add(boxOf(one));
  }
  return needs;
}

/** The packages, from their manifests, as SVG. An arrow that follows from others is left out. */
export function drawPackages(root) {
  const needs = dependenciesByBox(workspacesOf(root));
  const reaches = (from, to) =>
    [...needs.get(from)].some((next) => next === to || reaches(next, to));
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'BT', nodesep: 26, ranksep: 56, marginx: 12, marginy: 12 });
  for (const [label, needed] of needs) {
    graph.setNode(label, { label, width: Math.round(label.length * 7.6) + 22, height: BOX_HEIGHT });
    for (const need of needed) {
      if (![...needed].some((other) => reaches(other, need))) graph.setEdge(label, need, {});
    }
  }
  dagre.layout(graph);

  const { round } = Math;
  const arrows = graph.edges().map((edge) => {
    const points = graph.edge(edge).points.map(({ x, y }) => `${round(x)},${round(y)}`);
    return `<polyline points="${points.join(' ')}" marker-end="url(#head)" stroke-linejoin="round" ${PAINT.line}/>`;
  });
  const boxes = graph.nodes().map((name) => {
    const { x, y, width, height, label } = graph.node(name);
    const box = `<rect x="${round(x - width / 2)}" y="${round(y - height / 2)}" width="${width}" height="${height}" rx="6" ${PAINT.box}/>`;
    return `${box}<text x="${round(x)}" y="${round(y + 5)}" ${PAINT.text}>${label}</text>`;
  });
  const [width, height] = [round(graph.graph().width), round(graph.graph().height)];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="14" text-anchor="middle">`,
    `<marker id="head" markerWidth="8" markerHeight="8" refX="8" refY="4" orient="auto"><path d="M0 1L8 4L0 7z" ${PAINT.head}/></marker>`,
    `<rect width="${width}" height="${height}" ${PAINT.paper}/>`,
    ...arrows,
    ...boxes,
    '</svg>',
  ].join('\n');
}
