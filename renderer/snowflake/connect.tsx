import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ConnectRequest, OfferedConnection, SignIn } from '../../shared/contract/snowflake.ts';
import { api, engine, queryClient } from '../engine/client.ts';
import { Button } from '../ui/controls.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Callout, Loaded } from '../ui/messages.tsx';
import { hrefOf, useRoute } from '../ui/route.ts';
import { ConnectFields, SIGN_IN_TITLES } from './connect-fields.tsx';
import { askAgain, pulling } from './pulling.ts';

function requestOf(form: HTMLFormElement, offered: OfferedConnection | undefined): Partial<ConnectRequest> {
  const fields = Object.fromEntries(new FormData(form)) as Record<string, string | undefined>;
  const { account = '', user, keyFile, role, warehouse, secret, passcode } = fields;
  const connection = offered?.name ?? { account, user, keyFile, signIn: fields.signIn as SignIn };
  return { connection, role, warehouse, secret, passcode, remember: 'remember' in fields };
}

function ConnectForm({ offered }: { offered: OfferedConnection | undefined }) {
  const [signOnUrl, setSignOnUrl] = useState<string>();
  const stop = useRef<AbortController>(undefined);
  useEffect(() => () => stop.current?.abort(), []);
  const connect = useMutation({
    // It holds the secret.
    gcTime: 0,
    async mutationFn(request: Partial<ConnectRequest>) {
      setSignOnUrl(undefined);
      stop.current = new AbortController();
      for await (const event of await engine.snowflake.connect(request, { signal: stop.current.signal })) {
        if ('signOnUrl' in event) setSignOnUrl(event.signOnUrl);
      }
      pulling.set(null);
      for (const stale of [api.snowflake.projects, api.snowflake.executions])
        queryClient.removeQueries({ queryKey: stale.key() });
      await askAgain();
    },
  });
  const forget = useMutation({
    mutationFn: (name: string) => engine.snowflake.forget({ name }),
    onSuccess: askAgain,
  });
  const error = forget.error ?? (stop.current?.signal.aborted ? null : connect.error);
  return (
    <form
      className="stack snowflake-form"
      aria-label="Connection"
      onSubmit={(event) => {
        event.preventDefault();
        connect.mutate(requestOf(event.currentTarget, offered));
      }}
    >
      <div>
        <h2>{offered ? `Connect with ${offered.name}` : 'Connect to Snowflake'}</h2>
        <p className="soft">
          Snowflake deletes a run's files after 14 days. Runback downloads them first, with statements that
          only read.
        </p>
      </div>
      {offered?.unusable ? (
        <Callout tone="warn">{offered.unusable}</Callout>
      ) : (
        <ConnectFields offered={offered} />
      )}
      {error && <Callout tone="bad">{error.message}</Callout>}
      {connect.isPending && signOnUrl && (
        <Callout tone="accent">
          <span className="row">
            <span className="grow">
              Finish signing on in your browser. If none opened, paste the address into one on this machine.
            </span>
            <CopyButton title="Copy the sign-on address" text={signOnUrl}>
              Copy the address
            </CopyButton>
          </span>
        </Callout>
      )}
      <div className="row">
        <Button type="submit" look="primary" disabled={connect.isPending || Boolean(offered?.unusable)}>
          {connect.isPending ? 'Connecting…' : 'Connect'}
        </Button>
        {connect.isPending && <Button onClick={() => stop.current?.abort()}>Cancel</Button>}
        {offered?.remembered && !connect.isPending && (
          <Button look="quiet" onClick={() => forget.mutate(offered.name)}>
            {offered.source === 'Runback' ? 'Forget this connection' : 'Forget the secret'}
          </Button>
        )}
      </div>
    </form>
  );
}

export function Connect() {
  const { connection: asked, form } = useRoute().params;
  return (
    <Loaded query={useQuery(api.snowflake.connections.queryOptions({ staleTime: 0 }))}>
      {({ connections, problems }) => {
        const usual = connections.find(({ isDefault }) => isDefault) ?? connections[0];
        const offered = form ? undefined : (connections.find(({ name }) => name === asked) ?? usual);
        return (
          <div className="split">
            <nav className="scroll" aria-label="Connections">
              {connections.map((one) => (
                <a
                  key={one.name}
                  className="snowflake-choice"
                  href={hrefOf(['snowflake'], { connection: one.name })}
                  aria-current={one === offered ? 'page' : undefined}
                >
                  <span className="row">
                    <strong className="clip grow">{one.name}</strong>
                    <span className="soft small">
                      {one.unusable ? 'Cannot be used' : SIGN_IN_TITLES[one.signIn]}
                    </span>
                  </span>
                  <span className="soft small clip" title={one.source}>
                    From {one.source.split(/[\\/]/).at(-1)}
                  </span>
                </a>
              ))}
              <a
                className="snowflake-choice"
                href={hrefOf(['snowflake'], { form: 'new' })}
                aria-current={offered ? undefined : 'page'}
              >
                <span className="row">
                  <Plus aria-hidden />
                  <strong>New connection</strong>
                </span>
              </a>
              {connections.length === 0 && (
                <p className="soft small snowflake-notes">
                  Connections in Snowflake's connections.toml and config.toml appear here.
                </p>
              )}
            </nav>
            <div className="scroll padded stack">
              {problems.map((problem) => (
                <Callout key={problem} tone="warn">
                  {problem}
                </Callout>
              ))}
              <ConnectForm key={offered?.name} offered={offered} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
