// A launcher that runs each attempt in a worker thread, from the public exports alone.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import {
  AttemptSpaces,
  DiskScratch,
  HowdahError,
  nodeJobLoader,
  openAccess,
  systemClock,
  TaskRunner,
  TrackerFolder,
} from 'howdah';

const NOTICES = ['statusUpdate', 'report', 'fetchFailed'];
const QUESTIONS = ['mapCompletions', 'reportNextRecordRange', 'commitPending'];

export default function threads(options) {
  const { directory, connect, transport, location, nameNode, credentialsOf } = options;
  const folder = new TrackerFolder(directory, (job) => connect(job.user, job.conf));
  const spaces = new AttemptSpaces((attempt) => folder.createScratch(attempt));
  return {
    isIsolated: true,
    run: (local, spec, umbilical, signal) =>
      spaces.use(spec, async (scratch) => {
        const cachedFiles = await folder.furnish(local, scratch, signal);
        const credentials = credentialsOf(local.user);
        const contact = { transport, location, credentials };
        const order = { local, spec, cachedFiles, contact, directory: scratch.directory };
        await inThread(order, { ...umbilical, nameNode }, signal);
      }),
    mapOutput: (attempt, partition) => spaces.mapOutput(attempt, partition),
    releaseJob: (job) => spaces.release(job).then(() => folder.releaseJob(job)),
    close: () => spaces.release().then(() => folder.close()),
  };
}

function inThread(order, calls, signal) {
  signal.throwIfAborted();
  const worker = new Worker(new URL(import.meta.url), { workerData: order });
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.on('error', reject);
    worker.on('exit', () => reject(new HowdahError('TASK_FAILED', 'The job exited.')));
    worker.on('message', async ({ call, args, id }) => {
      if (call === 'done') return resolve();
      if (call === 'failed') return reject(new HowdahError(...args));
      try {
        worker.postMessage({ id, answer: await calls[call](...args) });
      } catch (error) {
        reject(error);
      }
    });
  }).finally(() => worker.removeAllListeners('message').terminate());
}

async function runAttempt({ contact, directory, ...attempt }) {
  const waiting = [];
  parentPort.on('message', ({ id, answer }) => waiting[id]?.(answer));
  const tell = (call, args, id) => parentPort.postMessage({ call, args, id });
  const ask = (call, args) => new Promise((answer) => tell(call, args, waiting.push(answer) - 1));
  const umbilical = Object.fromEntries([
    ...NOTICES.map((call) => [call, (...args) => tell(call, args)]),
    ...QUESTIONS.map((call) => [call, (...args) => ask(call, args)]),
  ]);
  try {
    await new TaskRunner(nodeJobLoader()).run({
      ...attempt,
      umbilical,
      scratch: new DiskScratch(directory),
      access: await openAccess(
        attempt.local,
        contact,
        () => ask('nameNode', []),
        () => {},
      ),
      clock: systemClock,
      signal: new AbortController().signal,
    });
    tell('done');
  } catch (error) {
    tell('failed', [error.code ?? 'TASK_FAILED', error.message]);
  }
}

if (!isMainThread) void runAttempt(workerData);
