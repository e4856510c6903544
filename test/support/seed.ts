import fc from 'fast-check';

// Property tests give the same result on every run. HOWDAH_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.HOWDAH_SEED ?? 1) });
