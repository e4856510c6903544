// Real Apache Hadoop, as the reference of the interop tests and the peer of the benchmark. It is
// Hadoop's client code alone: the single-process job runner and the file formats, with no daemons.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { classPath, streamingClassPath } from './install.js';

/** `-D key=value` for each key, as both Hadoop and Howdah take them. */
export function defines(conf) {
  return Object.entries(conf).flatMap(([key, value]) => ['-D', `${key}=${value}`]);
}

/**
 * The command that runs `jobs` one after another in one JVM, as `{ program, args, env }`.
 * @param jobs - Each is `{ args, conf }`, where `args` are those of java/Peer.java.
 * @param scratch - A folder for Hadoop's temporary files, which the caller removes.
 */
export function hadoopCommand(jobs, scratch) {
  const steps = jobs.flatMap(({ args, conf }) => [
    ...defines({ ...temporaryFolders(scratch), ...conf }),
    ...args,
    ';',
  ]);
  return javaCommand(classPath(), ['Peer', ...steps]);
}

/** The same for one job of the Streaming in `jar`, where `args` are its flags. */
export function streamingCommand(jar, { args, conf }, scratch) {
  // The defaults would add seconds of sleep to every timing.
  const polls = {
    'mapreduce.client.completion.pollinterval': 20,
    'mapreduce.client.progressmonitor.pollinterval': 20,
  };
  return javaCommand(streamingClassPath(jar), [
    'org.apache.hadoop.streaming.HadoopStreaming',
    ...defines({ ...temporaryFolders(scratch), ...polls, ...conf }),
    ...args,
  ]);
}

function temporaryFolders(scratch) {
  return { 'hadoop.tmp.dir': scratch, 'mapreduce.jobtracker.staging.root.dir': scratch };
}

function javaCommand(jars, args) {
  return {
    program: 'java',
    args: ['-Xmx2g', '-XX:+UseParallelGC', '-cp', jars, ...args],
    // Java reads file names in the locale's encoding.
    env: { LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' },
  };
}

/**
 * Runs {@link hadoopCommand}, and resolves to each job's task counters, by name, or to what
 * java/Shell.java tells of a shell command.
 * @param variables - More environment variables.
 */
export async function runHadoop(jobs, scratch, variables = {}) {
  const { program, args, env } = hadoopCommand(jobs, scratch);
  const { stdout } = await promisify(execFile)(program, args, {
    env: { ...process.env, ...env, ...variables },
    maxBuffer: 2 ** 28,
  }).catch(({ stderr, message }) => {
    throw new Error(`Hadoop failed:\n${stderr || message}`);
  });
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}
