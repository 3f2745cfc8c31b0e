import { FileArchive, FolderOpen, Play } from 'lucide-react';
import { importSample, pickAndOpen } from '../frame/imports.ts';
import logo from '../frame/logo.svg';
import { Button } from '../ui/controls.tsx';

export function Welcome() {
  return (
    <div className="welcome">
      <section className="drop-zone">
        <img src={logo} alt="" width={52} height={52} />
        <h1>Drop a dbt run here</h1>
        <p className="soft">
          A <code>dbt_artifacts.zip</code>, a Snowflake results stage, a project folder, or loose files such
          as <code>manifest.json</code> and <code>dbt.log</code>. Nothing leaves this machine.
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
      <section className="card row">
        <div className="grow">
          <h3>No archive at hand?</h3>
          <p className="soft">Real runs of a small project, with a failure, its repair and two snapshots.</p>
        </div>
        <Button icon={Play} onClick={importSample}>
          Open the sample archive
        </Button>
      </section>
    </div>
  );
}
