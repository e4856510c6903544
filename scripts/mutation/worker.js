// Checks builds of an adapter, one clause for each message. `sandbox.js` starts it.
import { clausesOf, runClause } from '@howdah/conformance';

async function check({ port, profile, id, module, deadlineMs, maxRuns = Infinity }) {
  let runs = 0;
  // This ends an endless loop long before the deadline would.
  globalThis.onMutantRun = () => void (++runs > maxRuns && process.exit(1));
  const { spec, clause } = clausesOf(port, profile).find((one) => one.clause.id === id);
  const { default: factory } = await import(module);
  const options = { factory, module, deadlineMs, seed: 1, shrink: false };
  const { status, problem } = await runClause(spec, clause, options);
  // What is still open may throw later, and the next mutant must not be blamed for that.
  await new Promise((resolve) => setTimeout(resolve, 1));
  const isClean = process.getActiveResourcesInfo().length <= restingResources;
  return { status, problem, isClean, runs: [...(globalThis.mutantRuns ?? [])] };
}

process.on('message', (request) => void check(request).then((answer) => process.send(answer)));
const restingResources = process.getActiveResourcesInfo().length + 1;
process.send('ready');
