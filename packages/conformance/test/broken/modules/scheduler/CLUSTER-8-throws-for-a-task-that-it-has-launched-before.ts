import { fifo } from '@howdah/scheduler-fifo';

export default () => {
  const inner = fifo();
  const launched = new Set();
  function assign(view) {
    const decisions = inner.assign(view);
    for (const { task } of decisions) {
      if (launched.has(task)) throw new Error(`${task} is running already.`);
      launched.add(task);
    }
    return decisions;
  }
  return { assign };
};
