import { BundledJob } from '@howdah/cluster';
import { messageOf, type JobBundle } from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';
import { readAll, utf8 } from '@howdah/io';
import { defineJob, nullOutput, rangeInput } from '@howdah/job-api';
import type { SimulatedCluster } from '@howdah/simulator';
import { MAX_OUTPUT, type Outcome } from '../recording.js';
import type { Scenario } from '../scenario.js';
import type { Job } from './job-observer.js';
import { layoutOf, GUEST, INPUT, OUTPUT, USER, writerConf } from './setup.js';

// Packets that wait together are sent as one. So that each can be seen, the client gives a block's
// first packet time to open the pipeline, and leaves gaps between the others.
const OPENING_MS = 260;
const PACKET_GAP_MS = 7;
const GUEST_MAPS = 24;
const GUEST_MAP_MS = 500;

/** Makes the users' home folders, as the cluster's owner. */
export async function makeHomes({ hdfs }: SimulatedCluster): Promise<void> {
  for (const owner of [USER, GUEST]) {
    await hdfs.mkdirs(`/user/${owner}`);
    await hdfs.setOwner(`/user/${owner}`, { owner });
  }
}

/** What the user does: writes the text, runs the job on it and reads the output. */
export async function runWorkload(
  cluster: SimulatedCluster,
  scenario: Scenario,
  { bundle, first }: { readonly bundle: JobBundle; readonly first: Job },
  onRead: () => void,
): Promise<Outcome> {
  try {
    await upload(cluster, scenario.text);
    if (scenario.hasGuest) await submitGuestJob(cluster);
    const { hdfs, runJob } = cluster.client({ user: USER });
    // Each of several inputs is the text, and a job that makes its own records reads none.
    const input = [...first.sources.values()].flatMap(({ input }) =>
      input.madeUpSplits ? [] : INPUT,
    );
    await runJob({ job: new BundledJob('your job', bundle), input, output: OUTPUT });
    onRead();
    return await download(hdfs);
  } catch (error) {
    const down = cluster.hosts.filter((host) => !cluster.isUp(host));
    const hint =
      down.length > 0
        ? `\nThese hosts were down: ${down.join(', ')}. Go back in time, and restart sooner.`
        : '';
    return { error: messageOf(error).slice(0, 4500) + hint };
  }
}

async function upload(cluster: SimulatedCluster, text: string): Promise<void> {
  const layout = layoutOf(text);
  const bytes = utf8(text);
  const file = await cluster.client({ user: USER, conf: writerConf(layout) }).hdfs.create(INPUT);
  for (let offset = 0; offset < bytes.length; offset += layout.packetBytes) {
    await file.write(bytes.subarray(offset, offset + layout.packetBytes));
    await cluster.sleep(offset % layout.blockBytes === 0 ? OPENING_MS : PACKET_GAP_MS);
  }
  await file.close();
}

/** Submits a job that only keeps map slots busy, and resolves once its first map is assigned. */
async function submitGuestJob(cluster: SimulatedCluster): Promise<void> {
  const job = defineJob({
    name: 'long job',
    input: rangeInput(GUEST_MAPS, GUEST_MAPS),
    map: (_number, _value, context) => cluster.work(context, GUEST_MAP_MS).then(() => []),
    output: nullOutput,
  });
  const conf = { 'mapred.job.queue.name': GUEST };
  const running = cluster
    .client({ host: GUEST, user: GUEST })
    .runJob({ job, output: 'output', conf });
  await Promise.race([cluster.next('attempt.assigned'), running.catch(() => undefined)]);
}

async function download(hdfs: HdfsClient): Promise<Outcome> {
  const paths = await filesUnder(hdfs, OUTPUT);
  const shown = paths.slice(0, MAX_OUTPUT.files);
  const contents = await Promise.all(shown.map((path) => readAll(hdfs.read(path))));
  let room = MAX_OUTPUT.length;
  const files = shown.map((path, index) => {
    const whole = textOf(contents[index]!);
    const text = whole.slice(0, Math.max(0, room));
    room -= whole.length;
    return { name: path.slice(OUTPUT.length + 1).slice(0, 300), text };
  });
  return { files, isCut: room < 0 || shown.length < paths.length };
}

async function filesUnder(hdfs: HdfsClient, folder: string): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, type } of await hdfs.list(folder)) {
    if (path.startsWith(`${folder}/_`)) continue;
    paths.push(...(type === 'file' ? [path] : await filesUnder(hdfs, path)));
  }
  return paths;
}

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return `(${bytes.length} bytes that are not text)`;
  }
}
