// Tries each mutant of one adapter on the clauses that reach it, until one fails.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clausesOf } from '@howdah/conformance';
import { isWording, listedAsHarmless } from './harmless.js';
import { instrument, ROOT, writeForCoverage, writeMutant } from './instrument.js';
import { Sandbox } from './sandbox.js';

/** A hang costs no processor time, so the deadline can be long enough for a busy machine. */
const MIN_DEADLINE_MS = 10_000;
const UNCHANGED_DEADLINE_MS = 120_000;
/** The stages that start a cluster of processes would take hours over all mutants. */
const isLeftOut = ({ id, isCostly }) => isCostly && id.startsWith('CLUSTER');

/** Resolves to the adapter's mutants, each with a `verdict`: `caught`, `harmless` or `missed`. */
export async function measure(subject, { resume, report, workers }) {
  const folder = join(ROOT, '.mutation', subject.name);
  const resultsFile = join(folder, 'caught.json');
  mkdirSync(folder, { recursive: true });
  const { mutants, bundles } = await instrument(subject);
  const listed = listedAsHarmless(subject, mutants);
  const hasEarlier = (resume || report) && existsSync(resultsFile);
  const caughtBy = new Map(hasEarlier ? JSON.parse(readFileSync(resultsFile, 'utf8')) : []);

  const isHarmless = (mutant) => isWording(mutant) || listed.has(mutant.id);
  const untried = report ? [] : mutants.filter((one) => !isHarmless(one) && !caughtBy.has(one.key));
  const sandboxes = Array.from({ length: workers }, () => new Sandbox(folder));
  const setting = { subject, bundles, folder };
  try {
    const clauses = untried.length > 0 ? await tryUnchanged(setting, sandboxes) : [];
    console.error(`${subject.name}: trying ${untried.length} of ${mutants.length} mutants`);
    await share(untried, sandboxes, async (mutant, sandbox) => {
      const id = await firstFailure(mutant, clauses, setting, sandbox);
      if (id) writeFileSync(resultsFile, JSON.stringify([...caughtBy.set(mutant.key, id)]));
    });
  } finally {
    for (const sandbox of sandboxes) sandbox.stop();
  }
  return mutants.map((mutant) => {
    const result = caughtBy.has(mutant.key) ? 'caught' : 'missed';
    return { ...mutant, verdict: isHarmless(mutant) ? 'harmless' : result };
  });
}

/** Gives each item to the next sandbox that is free. */
async function share(items, sandboxes, work) {
  const queue = items.values();
  const workThrough = async (sandbox) => {
    for (const item of queue) await work(item, sandbox);
  };
  await Promise.all(sandboxes.map(workThrough));
}

/** The clauses that the adapter passes or skips as it is, each with its time and how often it reaches each mutant. */
async function tryUnchanged({ subject, bundles, folder }, sandboxes) {
  const { name, port, profile, leftOut = [] } = subject;
  const all = clausesOf(port, profile).map(({ clause }) => clause);
  const passed = [];
  await share(
    all.filter((clause) => !isLeftOut(clause) && !leftOut.includes(clause.id)),
    sandboxes,
    async ({ id, level }, sandbox) => {
      const [place, log] = [join(folder, id), join(folder, `${id}.log`)];
      writeFileSync(log, '');
      const request = { port, profile, id, module: writeForCoverage(bundles, log, place) };
      const startMs = performance.now();
      const answer = await sandbox.check({ ...request, deadlineMs: UNCHANGED_DEADLINE_MS });
      const durationMs = performance.now() - startMs;
      if (answer.status === 'failed' && level === 'MUST')
        throw new Error(`With no mutant, ${name} fails ${id}. ${answer.problem}`);
      const runs = new Map(
        readFileSync(log, 'utf8')
          .split(',')
          .map((mutant) => [mutant, 1]),
      );
      for (const [ids, count] of answer.runs ?? [])
        for (const one of ids.split(',')) runs.set(one, count);
      // A mutant may declare the capability that a skipped clause needs.
      if (answer.status !== 'failed') passed.push({ id, durationMs, runs, catches: 0 });
      for (const path of [place, log]) rmSync(path, { recursive: true });
    },
  );
  return passed;
}

/** The id of a clause that fails the mutant, if any does. */
async function firstFailure(mutant, clauses, { subject, bundles, folder }, sandbox) {
  const { port, profile } = subject;
  const place = join(folder, `mutant-${mutant.id}`);
  const module = writeMutant(bundles, mutant.id, place);
  // A clause that is quick, or that has caught the mutants just before, is tried first.
  const cost = ({ durationMs, catches }) => durationMs / (1 + 10 * catches);
  const reaching = clauses
    .filter(({ runs }) => runs.has(mutant.id))
    .sort((a, b) => cost(a) - cost(b));
  try {
    for (const clause of reaching) {
      const deadlineMs = MIN_DEADLINE_MS + 3 * clause.durationMs;
      const maxRuns = 1e6 + 100 * clause.runs.get(mutant.id);
      const request = { port, profile, id: clause.id, module, deadlineMs, maxRuns };
      if ((await sandbox.check(request)).status !== 'failed') continue;
      for (const other of clauses) other.catches *= 0.8;
      clause.catches++;
      return clause.id;
    }
    return undefined;
  } finally {
    rmSync(place, { recursive: true });
  }
}
