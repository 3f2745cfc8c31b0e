import { FileArchive, FolderOpen, GraduationCap, Play, Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { importSample, pickAndOpen } from '../frame/imports.ts';
import logo from '../frame/logo.svg';
import { Button } from '../ui/controls.tsx';
import { hrefOf, navigate } from '../ui/route.ts';

function Way({ title, about, children }: { title: string; about: string; children: ReactNode }) {
  return (
    <section className="card stack">
      <h2>{title}</h2>
      <p className="soft grow">{about}</p>
      {children}
    </section>
  );
}

export function Welcome() {
  return (
    <div className="welcome">
      <section className="drop-zone">
        <img src={logo} alt="" width={52} height={52} />
        <h1>Drop a dbt run here</h1>
        <p className="soft">
          A <code>dbt_artifacts.zip</code>, a Snowflake results stage, a project folder, loose files such as{' '}
          <code>manifest.json</code> and <code>dbt.log</code>, or the log of an Airflow task or a CI job.
          Nothing leaves this machine.
        </p>
        <div className="row">
          <Button look="primary" icon={FileArchive} onClick={() => pickAndOpen()}>
            Open files…
          </Button>
          <Button icon={FolderOpen} onClick={() => pickAndOpen({ folder: true })}>
            Open a folder…
          </Button>
        </div>
      </section>
      <div className="welcome-ways">
        <Way
          about="Real runs of a small project, with a failure, its repair and two snapshots."
          title="No archive at hand?"
        >
          <Button icon={Play} onClick={importSample}>
            Open the sample archive
          </Button>
        </Way>
        <Way
          about="Predict what dbt will do, run it, and see why. Basic SQL is all you need."
          title="New to dbt?"
        >
          <Button icon={GraduationCap} onClick={() => navigate(hrefOf(['learn']))}>
            Start the lessons
          </Button>
        </Way>
        <Way
          about="Snowflake deletes a run's files after 14 days. Download and keep them."
          title="Running dbt in Snowflake?"
        >
          <Button icon={Snowflake} onClick={() => navigate(hrefOf(['snowflake']))}>
            Connect to Snowflake
          </Button>
        </Way>
      </div>
    </div>
  );
}
