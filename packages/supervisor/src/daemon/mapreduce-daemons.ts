import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { connector, STAGING_ROOT } from '@howdah/cluster';
import { readSettings, type Address, type NodeLocation } from '@howdah/contracts';
import { hdfsSettings } from '@howdah/hdfs-core';
import { startJobTracker, startTaskTracker, type Connect } from '@howdah/mr-core';
import { credentialsFor } from '@howdah/rpc';
import { childProcessLauncher, defaultSlots } from '@howdah/launcher-process';
import { localFileSystem } from '@howdah/fs-local';
import { machineMemoryMb } from '@howdah/system/machine';
import { remoteFileSystems } from '@howdah/webhdfs';
import { lockFolder } from '@howdah/storage-disk';
import { keepAdapter, specifierOf } from '../folder/adapters.js';
import { lookUp } from '../folder/masters.js';
import { chosenScheduler, openScheduler } from '../schedulers/open-scheduler.js';
import type { DaemonContext, StartedDaemon } from './context.js';

const POLL_MS = 200;

/** Starts a JobTracker. */
export async function jobTracker(context: DaemonContext): Promise<StartedDaemon> {
  const { folder, own, plan, secret, environment, settings } = context;
  await mkdir(own.directories(settings)[0]!, { recursive: true });
  const named = chosenScheduler(undefined, environment.conf);
  const kept = named ? await keepAdapter(folder, 'scheduler', named) : plan.scheduler;
  return startJobTracker(environment, {
    secret,
    scheduler: await openScheduler(specifierOf(folder, kept), environment.conf, folder.path),
    connect: connectFrom(context),
    stagingRoot: STAGING_ROOT,
  });
}

/** Starts a TaskTracker, whose tasks run in child processes. */
export async function taskTracker(context: DaemonContext): Promise<StartedDaemon> {
  const { folder, own, plan, secret, environment, settings, location } = context;
  const directory = own.directories(settings)[0]!;
  await mkdir(directory, { recursive: true, mode: 0o700 });
  // The launcher clears it, and two clusters may have been given one mapred.local.dir.
  await lockFolder(directory);
  return startTaskTracker(environment, {
    secret,
    location,
    jobTracker: lookUp(folder, 'jobtracker', settings),
    connect: connectFrom(context, location),
    slots: defaultSlots(plan.nodes ?? 1),
    memoryMb: machineMemoryMb(),
    launcher: childProcessLauncher({
      directory,
      transport: specifierOf(folder, plan.transport),
      location,
      nameNode: () => awaitNameNode(context),
      credentialsOf: (user) => credentialsFor(secret, user),
      events: environment.events,
    }),
  });
}

function connectFrom(context: DaemonContext, location?: NodeLocation): Connect {
  const { folder, secret, environment, settings } = context;
  return connector(environment, {
    nameNode: lookUp(folder, 'namenode', settings),
    credentialsOf: (user) => credentialsFor(secret, user),
    fileSystems: [localFileSystem()],
    remote: remoteFileSystems,
    location,
  });
}

/** A new task soon gives up on a NameNode that it has never reached. During a restart it should wait. */
async function awaitNameNode(context: DaemonContext): Promise<Address> {
  const { folder, settings, environment, signal } = context;
  const endMs = performance.now() + readSettings(hdfsSettings, environment.conf).patienceMs;
  for (;;) {
    try {
      return await lookUp(folder, 'namenode', settings)();
    } catch (error) {
      if (performance.now() > endMs) throw error;
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}
