import { expect, test, vi } from 'vitest';
import { howdah } from '@howdah/cli';

const INTRODUCTION = `# Commands

The help of every command. [Running jobs](command.md) explains \`howdah run\` and points to the guide for
each of the others. This page is made from the code by \`npm run docs:update\`.`;

/** These take Hadoop's flags, and list them in Hadoop's way. */
const SHELL_TOOLS = ['fs', 'fsck', 'dfsadmin', 'balancer'];

async function helpOf(words) {
  let help = '';
  const write = vi.spyOn(process.stdout, 'write').mockImplementation((text, ...rest) => {
    help += Buffer.from(text);
    rest.find((one) => typeof one === 'function')?.();
    return true;
  });
  const code = await howdah([...words, SHELL_TOOLS.includes(words[0]) ? '-help' : '--help']);
  write.mockRestore();
  expect(code).toBe(0);
  return help.trim();
}

/** The section of a command, and then those of the commands that its help lists. */
async function sectionsOf(words) {
  const help = await helpOf(words);
  const sections = [`## \`${['howdah', ...words].join(' ')}\`\n\n\`\`\`text\n${help}\n\`\`\``];
  const [list = ''] = /^Commands:\n(.+\n?)+/m.exec(help) ?? [];
  for (const [, name] of list.matchAll(/^ {2}(?!help\b)([\w-]+)/gm)) {
    sections.push(...(await sectionsOf([...words, name])));
  }
  return sections;
}

test('the command reference is what the commands print', async () => {
  const page = `${[INTRODUCTION, ...(await sectionsOf([]))].join('\n\n')}\n`;
  expect(page).toContain('## `howdah cluster start`');
  await expect(page).toMatchFileSnapshot('../../docs/command-reference.md');
});
