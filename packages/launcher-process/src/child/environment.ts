import type { Configuration, TaskType } from '@howdah/contracts';
import { taskVariables } from '@howdah/mr-core/keys';

/** `$NAME`, `${NAME}`, and the `{{NAME}}` of later Hadoop. */
const REFERENCE = /\$([A-Za-z_]\w*)|\$\{(\w+)\}|\{\{(\w+)\}\}/g;

/** The earlier value of each variable that was set for the last task. */
const replaced = new Map<string, string | undefined>();

/**
 * Gives this process the variables that a job asks for in one type of task, in place of those of the
 * task before. Only a process that runs one task at a time may call it.
 */
export function setTaskVariables(conf: Configuration, type: TaskType): void {
  const { env } = process;
  unsetTaskVariables();
  for (const [name, value] of taskVariables(conf, type)) {
    if (!replaced.has(name)) replaced.set(name, env[name]);
    env[name] = value.replace(REFERENCE, (_, a, b, c) => env[a ?? b ?? c] ?? '');
  }
}

/** Undoes {@link setTaskVariables}. */
export function unsetTaskVariables(): void {
  for (const [name, value] of replaced) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  replaced.clear();
}
