"""Prints as JSON every table of a DuckDB file, or of the PostgreSQL server with a socket in a folder."""
import json
import os
import sys

import duckdb


def copy_from_postgres(folder):
    """A recorded frame has DuckDB's spelling of each value, whatever the warehouse."""
    import psycopg2

    copy = duckdb.connect()
    cursor = psycopg2.connect(host=folder, user="dbt", dbname="postgres").cursor()
    cursor.execute(
        """select relname, array_agg(attname::text order by attnum), array_agg(format_type(atttypid, atttypmod) order by attnum)
        from pg_class c join pg_attribute on attrelid = c.oid
        where relnamespace = 'public'::regnamespace and relkind = 'r' and attnum > 0 and not attisdropped group by relname"""
    )
    for table, names, types in cursor.fetchall():
        # As Runback holds a numeric without a scale.
        types = ["decimal(37, 12)" if type == "numeric" else type for type in types]
        types = ["varchar" if type == "jsonb" or type.endswith("[]") else type for type in types]
        copy.execute(f"""create table "{table}" ({", ".join(f'"{n}" {t}' for n, t in zip(names, types))})""")
        cursor.execute(f"""select {", ".join(f'"{name}"::text' for name in names)} from "{table}" """)
        if rows := cursor.fetchall():
            values = ", ".join([f"({', '.join('?' * len(names))})"] * len(rows))
            copy.execute(f'insert into "{table}" values {values}', [value for row in rows for value in row])
    return copy


place = sys.argv[1]
connection = copy_from_postgres(place) if os.path.isdir(place) else duckdb.connect(place, read_only=True)
connection.execute("set TimeZone = 'UTC'")
tables = {}
for (name,) in connection.execute("select table_name from duckdb_tables()").fetchall():
    result = connection.execute(f'select columns(*)::varchar from "{name}" order by all nulls first')
    tables[name] = {"columns": [column[0] for column in result.description], "rows": result.fetchall()}
json.dump(tables, sys.stdout)
