import { inProcessDiskLauncher } from '@howdah/launcher-process';

export default (options) => {
  const inner = inProcessDiskLauncher(options);
  let user;
  return {
    ...inner,
    run: (job, ...rest) => inner.run({ ...job, user: (user ??= job.user) }, ...rest),
  };
};
