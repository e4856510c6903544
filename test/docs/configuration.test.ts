import { format } from 'prettier';
import { expect, test } from 'vitest';
import { schedulerSettings } from '@howdah/cluster';
import { sparkSettings } from '@howdah/engine-spark';
import { hdfsSettings } from '@howdah/hdfs-core';
import { formatSettings, jobControlSettings, jobSettings, trackerSettings } from '@howdah/mr-core';
import { streamingSettings } from '@howdah/runtime-node';
import { daemonSettings } from '@howdah/supervisor';

const INTRODUCTION = `# Configuration

Set a key with \`-D key=value\`, or in \`conf\` from a program. Where a key has two spellings, Hadoop
1.x's comes first and either works. Sizes take \`k\`, \`m\` and \`g\`. This page is made from the code by
\`npm run docs:update\`.`;

function section(title, settings) {
  const code = (text) => `\`${text}\``;
  const rows = Object.values(settings).map(({ keys, default: value, description }) => {
    const shown =
      value === undefined || value.length === 0 ? '' : code(String(value).replace('\t', '\\t'));
    return `| ${keys.map(code).join('<br>')} | ${shown} | ${description} |`;
  });
  return [`## ${title}`, '', '| Key | Default | Meaning |', '|-|-|-|', ...rows].join('\n');
}

test('the configuration page is what the code declares', async () => {
  const sections = [
    section('Jobs', jobSettings),
    section('Formats', formatSettings),
    section('Streaming', streamingSettings),
    section('Scheduling and retries of a job', jobControlSettings),
    section('Jobs on [Spark](spark.md)', sparkSettings),
    section('JobTracker and TaskTrackers', trackerSettings),
    section('[Schedulers](schedulers.md)', schedulerSettings),
    section('HDFS', hdfsSettings),
    section('Daemons of [a cluster that stays](cluster.md)', daemonSettings),
  ];
  const page = await format([INTRODUCTION, ...sections].join('\n\n'), { parser: 'markdown' });
  await expect(page).toMatchFileSnapshot('../../docs/configuration.md');
});
