import { config } from 'zod';

// zod would try `new Function`, which the content policy forbids. This must load before any schema does.
config({ jitless: true });
