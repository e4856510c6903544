import { tcp } from '@howdah/transport-tcp';

export default () => tcp();
