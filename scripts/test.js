import { installWhatIsMissing, run } from './npm.js';

installWhatIsMissing();
for (const script of ['lint', 'typecheck', 'test:unit', 'test:e2e']) run('npm', ['run', '--silent', script]);
