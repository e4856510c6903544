import type { LocalJob } from '@howdah/contracts';
import { cacheOf } from '../cache.js';
import type { LauncherSubject } from '../subject.js';
import { JOBS } from './steps.js';

/**
 * One of the model's jobs. Its output shows its code, its configuration and how often its code has
 * run. The marks `wait-KEY` and `throw-KEY-CODE` direct one attempt, where KEY is from {@link keyOf}.
 * @param opening - How many launchers the folder has had before. The same id then has other content.
 */
export function modelJob(
  subject: LauncherSubject,
  index: number,
  opening: number,
  withCache: boolean,
): LocalJob {
  const label = `job ${index} of opening ${opening}`;
  // The first two jobs have the same code.
  const code = `let records = 0;
    async function setup(context) {
      const { conf, attempt } = context;
      const key = conf.opening + '-' + attempt;
      print(context, '[log of ' + key + ']\\n');
      if (conf.hasCache && fs.readFileSync(context.cachedFile('side'), 'utf8') !== conf.label)
        throw new Error("The cached file is another job's.");
      if (isOpen('wait-' + key)) await gate('go-' + key);
    }
    function cleanup(context) {
      const { conf, attempt } = context;
      context.counter('Own', conf.label).increment(records);
      const prefix = 'throw-' + conf.opening + '-' + attempt + '-';
      const code = fs.readdirSync(marks).find((name) => name.startsWith(prefix))?.slice(prefix.length);
      if (code) throw Object.assign(new Error('The end of ' + attempt + '.'), { name: 'HowdahError', code });
    }
    return {
      setupMap: setup, setupReduce: setup, cleanupMap: cleanup, cleanupReduce: cleanup,
      *map(_offset, line, { conf }) {
        yield [line, [${index >> 1}, ${opening}, ++records, conf.label, conf.onlyInJob0].join()];
      },
    };`;
  const conf = {
    label,
    opening: String(opening),
    'io.sort.mb': '0.25',
    'mapreduce.input.linerecordreader.line.maxlength': '60',
    ...(index === 0 && { onlyInJob0: 'yes' }),
    ...(withCache && { hasCache: 'yes' }),
  };
  return subject.job(code, {
    ...JOBS[index],
    conf,
    cache: withCache ? cacheOf(subject, label) : [],
  });
}

/** Names one attempt among those of all the launchers that the folder has had. */
export function keyOf({ conf }: LocalJob, attempt: string): string {
  return `${conf.opening}-${attempt}`;
}
