import { tcp } from '@howdah/transport-tcp';

export default () => tcp({ lingerMs: 1000 });
