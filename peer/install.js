import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached } from './cache.js';
import { runTool } from './tools.js';

const PYTHON = '3.13';
/**
 * conda-forge has no package of Hadoop, but this pyspark holds Hadoop 3.4.2's client jars. fsspec's
 * WebHDFS client needs requests.
 */
const PACKAGES = ['pyspark=4.1.2', `python=${PYTHON}`, 'fsspec', 'requests'];
const JARS = /^(hadoop-client|slf4j-api|log4j-|jcl-over-slf4j|snappy-java|lz4-java)/;
const DRIVER = fileURLToPath(new URL('java', import.meta.url));

/** Hadoop 3.4 asks for the security manager, which JDK 23 turned off. */
const JDK = { oldest: 17, newest: 22 };
const GET_JDK = `Real Hadoop needs a JDK from ${JDK.oldest} to ${JDK.newest}, such as Debian's default-jdk-headless or Homebrew's openjdk@17.`;
const GET_MICROMAMBA = 'It fetches real Hadoop from conda-forge. Install it, then try again.';

/** The class path of Hadoop and of our driver. Both are set up in the cache on first use. */
export function classPath() {
  const jars = filesIn(join(installedSpark().home, 'jars'), JARS);
  return [compileDriver(jars), DRIVER, ...jars].join(delimiter);
}

/**
 * The class path of Hadoop with a Streaming jar. It has the jars of `HADOOP_CLASSPATH`, or else the
 * peer's own, with two more that Streaming needs.
 */
export function streamingClassPath(jar) {
  const own = () => [
    classPath(),
    ...filesIn(join(installedSpark().home, 'jars'), /^(commons-cli|guava)-/),
  ];
  const given = process.env.HADOOP_CLASSPATH;
  return [...(given ? [given] : own()), resolve(jar)].join(delimiter);
}

/** Spark's folder, and the Python that goes with it. Both are set up in the cache on first use. */
export function installedSpark() {
  checkJdk();
  const conda = condaEnvironment();
  return {
    home: join(conda, `lib/python${PYTHON}/site-packages/pyspark`),
    python: join(conda, 'bin/python'),
  };
}

function checkJdk() {
  const version = Number(/javac (\d+)/.exec(runTool('javac', ['-version'], GET_JDK))?.[1]);
  if (version >= JDK.oldest && version <= JDK.newest) return;
  throw new Error(`The JDK on the PATH is version ${version}. ${GET_JDK}`);
}

function condaEnvironment() {
  return cached(`conda-${fingerprint(PACKAGES)}`, (folder) => {
    const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
    runTool('micromamba', ['create', '--prefix', folder, ...options, ...PACKAGES], GET_MICROMAMBA);
  });
}

function compileDriver(jars) {
  const sources = filesIn(DRIVER, /\.java$/);
  const texts = sources.map((source) => readFileSync(source, 'utf8'));
  return cached(`driver-${fingerprint([...PACKAGES, ...texts])}`, (folder) => {
    const options = ['--release', String(JDK.oldest), '-encoding', 'UTF-8', '-proc:none'];
    runTool('javac', [...options, '-cp', jars.join(delimiter), '-d', folder, ...sources], GET_JDK);
  });
}

function filesIn(folder, pattern) {
  const names = readdirSync(folder).filter((name) => pattern.test(name));
  return names.map((name) => join(folder, name));
}

function fingerprint(texts) {
  return createHash('sha256').update(JSON.stringify(texts)).digest('hex').slice(0, 12);
}
