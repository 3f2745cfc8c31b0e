"""Prints every table of a DuckDB file as JSON, in the form of a recorded frame."""
import json
import sys

import duckdb

connection = duckdb.connect(sys.argv[1], read_only=True)
connection.execute("set TimeZone = 'UTC'")
tables = {}
for (name,) in connection.execute("select table_name from duckdb_tables()").fetchall():
    result = connection.execute(f'select columns(*)::varchar from "{name}" order by all nulls first')
    tables[name] = {"columns": [column[0] for column in result.description], "rows": result.fetchall()}
json.dump(tables, sys.stdout)
