"""Runs the invocations in `day.json` in one process. Keeps each one's files in `runs/`, and what it did in `real.json`."""
import json
import os
import shutil
import sys
from datetime import datetime, timezone
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt_common.invocation import get_invocation_id

home = Path.cwd()
day = json.loads(Path("day.json").read_text())
server = day["outputs"]["dev"]
Path("project").mkdir()
os.chdir("project")
Path("profiles.yml").write_text(json.dumps({"farm": {"target": "dev", "outputs": day["outputs"]}}))


def connect():
    if server["type"] == "duckdb":
        import duckdb

        return duckdb.connect(server["path"])
    import psycopg2

    connection = psycopg2.connect(host=server["host"], user=server["user"], dbname=server["dbname"])
    connection.autocommit = True
    return connection


def read(query):
    """As text. None if the query fails, as on a table that is not there."""
    connection = connect()
    try:
        cursor = connection.cursor()
        cursor.execute(f"select * from ({query}) q limit 0")
        columns = [column[0] for column in cursor.description]
        cursor.execute(f"""select {", ".join(f'"{name}"::text' for name in columns)} from ({query}) q""")
        return {"columns": columns, "rows": cursor.fetchall()}
    except Exception:
        return None
    finally:
        connection.close()


def snapshot_of(result):
    node = result.node
    return {
        "uniqueId": node.unique_id,
        "status": str(result.status),
        "config": node.config.to_dict(),
        "code": node.raw_code,
        "relation": node.relation_name,
        "source": read(node.compiled_code),
        "before": tables.get(node.relation_name),
        "table": read(f"select * from {node.relation_name}"),
    }


real, tables = [], {}
for number, invocation in enumerate(day["invocations"]):
    for folder in ["seeds", "models", "snapshots", "logs"]:
        shutil.rmtree(folder, ignore_errors=True)
    for path, text in invocation["files"].items():
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text)
    # dbt records the command line from here.
    sys.argv = ["dbt", *invocation["args"]]
    began = datetime.now(timezone.utc).isoformat()
    outcome = dbtRunner().invoke(invocation["args"]).result
    results = getattr(outcome, "results", [])
    executes = results and outcome.args.get("which") in ("build", "snapshot")
    snapshots = [snapshot_of(one) for one in results if executes and one.node.resource_type == "snapshot"]
    tables = {name: read(f"select * from {name}") for name in {*tables, *(one["relation"] for one in snapshots)}}

    kept = home / "runs" / f"{number:03}"
    shutil.copytree("seeds", kept / "seeds")
    (kept / "target").mkdir()
    (kept / "logs").mkdir()
    for path in ["dbt_project.yml", "logs/dbt.log", "target/manifest.json", "target/run_results.json"]:
        if os.path.exists(path):
            shutil.copy(path, kept / path)
    if number == 0:
        shutil.copytree(kept / "target", "state")
    real.append({"runId": get_invocation_id(), "args": invocation["args"], "began": began, "snapshots": snapshots})
(home / "real.json").write_text(json.dumps(real, default=str))
