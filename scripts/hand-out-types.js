// One run of tsc writes every package's declarations. This moves each package's into its own folder.
import { readdirSync, renameSync, rmSync } from 'node:fs';

for (const name of readdirSync('types/packages')) {
  rmSync(`packages/${name}/types`, { recursive: true, force: true });
  renameSync(`types/packages/${name}/src`, `packages/${name}/types`);
}
for (const name of ['packages', 'site']) rmSync(`types/${name}`, { recursive: true });
