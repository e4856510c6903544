import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BundledJob, type ClusterClient } from '@howdah/cluster';
import type { AnyJob } from '@howdah/mr-core';
import { bundleJob } from '@howdah/runtime-node';

/**
 * The path or URL of a job file, or a job itself. Only a file can be sent to other processes, so a
 * job given as an object runs inside this one.
 */
export type JobSource = string | URL | AnyJob;

/** One user's way into a cluster, from Node. */
export type NodeClusterClient = ClusterClient<JobSource>;

/** Bundles a job file. A job given as an object stays as it is. */
export async function prepareJob(job: JobSource): Promise<AnyJob | BundledJob> {
  if (typeof job !== 'string' && !(job instanceof URL)) return job;
  const { name } = parse(job instanceof URL ? fileURLToPath(job) : job);
  return new BundledJob(name, await bundleJob(job));
}

/** Lets a client run job files. */
export function acceptingFiles(client: ClusterClient): NodeClusterClient['runJob'] {
  return async (request) => client.runJob({ ...request, job: await prepareJob(request.job) });
}
