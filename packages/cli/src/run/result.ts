import type { CounterValue } from '@howdah/contracts';
import { toJson } from '@howdah/io';
import { counterGroups, type JobStatus } from '@howdah/mr-core';
import { printable } from '../printable.js';

/** A finished job in Hadoop's layout. */
export function resultAsText({ job, counters }: JobStatus, output: string): string {
  const lines = [`Job complete: ${job}`, `Counters: ${counters.length}`];
  for (const [group, members] of grouped(counters)) {
    lines.push(`  ${group}`, ...members.map(({ name, value }) => `    ${name}=${value}`));
  }
  return printable([...lines, `Output: ${output}`, ''].join('\n'));
}

/** A finished job as one line of JSON. Counters keep every digit. */
export function resultAsJson({ job, name, state, counters }: JobStatus, output: string): string {
  const groups = grouped(counters).map(([group, members]) => [
    group,
    Object.fromEntries(members.map(({ name, value }) => [name, value])),
  ]);
  return `${toJson({ job, name, state, output, counters: Object.fromEntries(groups) })}\n`;
}

/** Hadoop's groups first and the job's own last, whichever task happened to finish first. */
function grouped(counters: readonly CounterValue[]): [string, CounterValue[]][] {
  const present = counters.map(({ group }) => group).sort();
  const groups = new Set([
    ...Object.values(counterGroups).filter((group) => present.includes(group)),
    ...present,
  ]);
  const byName = counters.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return [...groups].map((group) => [group, byName.filter((counter) => counter.group === group)]);
}
