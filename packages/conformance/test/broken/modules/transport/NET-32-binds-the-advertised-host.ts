import { tcp } from '@howdah/transport-tcp';

export default ({ bindHost, advertisedHost } = {}) => tcp({ bindHost: advertisedHost ?? bindHost });
